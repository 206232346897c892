#include "quadrat/indexing/backup.h"

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "base/json.h"
#include "base/json_file.h"
#include "base/text.h"
#include "operations/upkeep/taught.h"
#include "storage/catalog/schema.h"
#include "storage/catalog/settings.h"

namespace quadrat {
namespace {

namespace fs = std::filesystem;

constexpr int kBackupFormat = 2;

Json json_of(const Taught::ClassMark& kept) {
  Json tiles = Json::array();
  for (const catalog::MarkTiles& each : kept.tiles) {
    tiles.push_back({{"extractor", each.extractor},
                     {"band_settings", each.band_settings},
                     {"picture", each.picture},
                     {"cells", each.cells},
                     {"vectors", each.vectors}});
  }
  return {{"item", to_string(kept.mark.address)},
          {"hash", kept.mark.hash},
          {"order", kept.mark.id},
          {"tiles", std::move(tiles)}};
}

Json json_of(const catalog::Mark& mark) {
  return {{"item", to_string(mark.address)},
          {"hash", mark.hash},
          {"relevance", mark.relevance},
          {"band_settings", mark.band_settings},
          {"vectors", mark.vectors}};
}

Json json_of(const Taught& taught) {
  Json classes = Json::array();
  for (const catalog::StoredClass& each : taught.classes) {
    Json marks = Json::array();
    for (const Taught::ClassMark& kept : taught.class_marks) {
      if (kept.mark.class_id == each.id) marks.push_back(json_of(kept));
    }
    classes.push_back({{"name", each.name},
                       {"colour", each.colour},
                       {"code", each.code},
                       {"is_numbered", each.is_numbered},
                       {"token", each.token},
                       {"marks", std::move(marks)}});
  }
  Json searches = Json::array();
  for (const auto& [search, own_marks] : taught.searches) {
    Json marks = Json::array();
    for (const catalog::Mark& mark : own_marks) marks.push_back(json_of(mark));
    searches.push_back(
        {{"name", search.name}, {"query", search.query}, {"marks", std::move(marks)}});
  }
  return {{"quadrat_backup", kBackupFormat},
          {"classes", std::move(classes)},
          {"searches", std::move(searches)}};
}

// Reads either format. Format 1 gave marks of both kinds the same fields.
class BackupReader {
 public:
  // Format 1 does not say how measurements were read; they are taken to have had `settings`.
  BackupReader(int format, ExtractSettings settings)
      : is_former_(format == 1), settings_(std::move(settings)) {}

  Taught read(const Json& backup) const {
    Taught taught;
    for (const Json& each : backup.at("classes")) {
      const auto id = std::ssize(taught.classes) + 1;
      taught.classes.push_back(read_class(each, id));
      for (const Json& mark : each.at("marks")) {
        taught.class_marks.push_back(read_class_mark(mark, id));
      }
    }
    std::ranges::stable_sort(taught.class_marks, {}, [](const auto& kept) { return kept.mark.id; });
    for (const Json& each : backup.at("searches")) {
      const Json& query = each.at("query");
      Taught::Search search{{each.at("name"), is_former_ ? catalog::upgrade_query(query) : query}};
      if (trim(search.stored.name).empty()) throw UsageError("a saved search needs a name");
      for (const Json& mark : each.at("marks")) search.marks.push_back(read_mark(mark));
      taught.searches.push_back(std::move(search));
    }
    return taught;
  }

 private:
  static catalog::StoredClass read_class(const Json& json, catalog::ClassId id) {
    constexpr std::int64_t kWhite = 0xFFFFFF;
    const auto colour = json.at("colour").get<std::int64_t>();
    if (colour < 0 || colour > kWhite) throw UsageError("is damaged: {} is no colour", colour);
    return {{json.at("name"), static_cast<std::uint32_t>(colour), json.value("code", 0),
             json.value("is_numbered", false), id},
            json.value("token", "")};
  }

  static void require_finite(const std::vector<float>& vector) {
    if (std::ranges::all_of(vector, [](float value) { return std::isfinite(value); })) return;
    throw UsageError("is damaged: a mark's vector holds a number that is too large");
  }

  catalog::Mark read_mark(const Json& json) const {
    catalog::Mark mark{json.at("hash"), parse_address(json.at("item").get<std::string>()),
                       json.at("relevance"), json.at("vectors").get<Vectors>()};
    mark.band_settings = is_former_ ? catalog::assumed_band_settings(mark.address.path, settings_)
                                    : json.at("band_settings").get<std::string>();
    for (const auto& [extractor, vector] : mark.vectors) require_finite(vector);
    return mark;
  }

  Taught::ClassMark read_class_mark(const Json& json, catalog::ClassId id) const {
    Taught::ClassMark kept{{json.value("order", catalog::MarkId{}), id, json.at("hash"),
                            parse_address(json.at("item").get<std::string>())}};
    if (is_former_) {
      const catalog::Mark mark = read_mark(json);
      kept.tiles = catalog::as_one_tile(mark.vectors, mark.band_settings);
      return kept;
    }
    for (const Json& each : json.at("tiles")) {
      kept.tiles.push_back({each.at("extractor"), each.at("band_settings"), each.at("picture"),
                            each.at("cells"), each.at("vectors")});
      require_finite(kept.tiles.back().vectors);
    }
    return kept;
  }

  bool is_former_;
  ExtractSettings settings_;
};

Taught read_backup(const Json& backup, const ExtractSettings& settings) {
  if (!backup.contains("quadrat_backup") || !backup["quadrat_backup"].is_number()) {
    throw UsageError("is not from `quadrat backup`");
  }
  const Json& format = backup["quadrat_backup"];
  if (format != 1 && format != kBackupFormat) {
    throw UsageError("has format {}, but this quadrat reads format {}; upgrade quadrat",
                     dump(format), kBackupFormat);
  }
  try {
    return BackupReader(format, settings).read(backup);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // "[json.exception.…] cause"
    throw UsageError("is damaged: {}", message.substr(message.find(' ') + 1));
  }
}

// Opening a collection in the usual way writes to its folder, and may migrate it.
Taught rescue_taught(Collection& collection) {
  std::optional<Session> session;
  try {
    session.emplace(collection.read());
  } catch (const Error&) {
    return read_taught(*catalog::open_to_rescue(collection.folder() / "catalog.sqlite"));
  }
  return read_taught(session->database());
}

void check_replacement(const fs::path& file, const Taught& taught, const Monitor& monitor) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(file, ignored);
  if (!fs::exists(status) || (fs::is_regular_file(status) && fs::is_empty(file, ignored))) return;
  Taught earlier;
  try {
    if (!fs::is_regular_file(status)) throw Error("is not a regular file");
    earlier = read_backup(read_json(file), {});
  } catch (const Error&) {
    throw Error(
        About(file),
        "exists, and is no backup that this quadrat reads; choose another name or delete it");
  }
  if (const std::size_t missing = count_missing_marks(earlier, taught)) {
    monitor.announce_loss(fmt::format("this replaces {}, which holds {} that the collection lacks",
                                      file.string(), count_of(missing, "mark")));
  }
}

}  // namespace

Json back_up(catalog::Database& database) { return json_of(read_taught(database)); }

RestoreReport back_up(Collection& collection, const fs::path& file, const Monitor& monitor) {
  collection.require_exists();
  const Taught taught = rescue_taught(collection);
  const fs::path path = absolute_path(file);
  check_replacement(path, taught, monitor);
  const std::string text = dump(json_of(taught)) + "\n";
  AtomicFile written(path);
  written.write(std::as_bytes(std::span(text)));
  written.commit();
  return taught.counts();
}

RestoreReport restore(catalog::Database& database, const Json& backup) {
  return add_taught(database, read_backup(backup, catalog::read_settings(database).extract));
}

}  // namespace quadrat
