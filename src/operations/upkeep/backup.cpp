#include "quadrat/indexing/backup.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "methods/labelling/classes.h"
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
          {"order", kept.mark.made},
          {"is_as_stored", kept.mark.is_as_stored},
          {"tiles", std::move(tiles)}};
}

Json json_of(const catalog::Mark& mark) {
  return {{"item", to_string(mark.address)},     {"hash", mark.hash},
          {"is_as_stored", mark.is_as_stored},   {"relevance", mark.relevance},
          {"band_settings", mark.band_settings}, {"vectors", mark.vectors}};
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
                       {"has_own_colour", each.has_own_colour},
                       {"former_names", each.former_names},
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
    std::ranges::stable_sort(taught.class_marks, {},
                             [](const auto& kept) { return kept.mark.made; });
    for (const Json& each : backup.at("searches")) {
      const Json& query = each.at("query");
      Taught::Search search{{each.at("name"), is_former_ ? catalog::upgrade_query(query) : query}};
      if (!query.is_object()) throw UsageError("is damaged: a saved search has no query");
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
    catalog::StoredClass read{{json.at("name"), static_cast<std::uint32_t>(colour),
                               json.value("code", 0), json.value("is_numbered", false), id},
                              json.value("token", "")};
    read.has_own_colour = json.value("has_own_colour", false);
    for (const std::string name : json.value("former_names", Json::array())) {
      read.former_names.push_back(labelling::class_name(name));
    }
    return read;
  }

  static void require_finite(const std::vector<float>& vector) {
    if (std::ranges::all_of(vector, [](float value) { return std::isfinite(value); })) return;
    throw UsageError("is damaged: a mark's vector holds a number that is too large");
  }

  bool is_as_stored(const Json& mark, const Address& item) const {
    return item.region && !item.time && mark.value("is_as_stored", is_former_);
  }

  catalog::Mark read_mark(const Json& json) const {
    catalog::Mark mark{json.at("hash"), parse_address(json.at("item").get<std::string>()),
                       json.at("relevance"), json.at("vectors").get<Vectors>()};
    mark.band_settings = is_former_ ? catalog::assumed_band_settings(mark.address.path, settings_)
                                    : json.at("band_settings").get<std::string>();
    mark.is_as_stored = is_as_stored(json, mark.address);
    for (const auto& [extractor, vector] : mark.vectors) require_finite(vector);
    return mark;
  }

  Taught::ClassMark read_class_mark(const Json& json, catalog::ClassId id) const {
    Taught::ClassMark kept{
        {0, id, json.at("hash"), parse_address(json.at("item").get<std::string>())}};
    kept.mark.made = json.value("order", std::int64_t{});
    kept.mark.is_as_stored = is_as_stored(json, kept.mark.address);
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

constexpr const char* kNoBackup = "is not from `quadrat backup`";

// Runs a step that relies on the backup's JSON having the right shape.
auto unless_damaged(const auto& step) {
  try {
    return step();
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // "[json.exception.…] cause"
    throw UsageError("is damaged: {}", message.substr(message.find(' ') + 1));
  }
}

Json read_backup_file(const fs::path& file) {
  constexpr std::uint64_t kLargest = std::uint64_t{1} << 30;
  const Bytes bytes = read_file(file, kLargest);
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  constexpr std::string_view kBlanks = " \t\r\n\xEF\xBB\xBF";  // with a byte order mark
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos || text[first] != '{') throw UsageError("{}", kNoBackup);
  try {
    return parse_json(text, file.native());
  } catch (const UsageError& error) {
    throw UsageError("is damaged or cut short, or no backup: it {}", error.without(file.native()));
  }
}

Taught read_backup(const Json& backup, const ExtractSettings& settings) {
  if (!backup.contains("quadrat_backup") || !backup["quadrat_backup"].is_number()) {
    throw UsageError("{}", kNoBackup);
  }
  const Json& format = backup["quadrat_backup"];
  if (format != 1 && format != kBackupFormat) {
    throw UsageError("has format {}, but this quadrat reads format {}; upgrade quadrat",
                     dump(format), kBackupFormat);
  }
  return unless_damaged([&] { return BackupReader(format, settings).read(backup); });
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
  RestoreReport missing;
  try {
    if (!fs::is_regular_file(status)) throw Error("is not a regular file");
    const Taught earlier = read_backup(read_backup_file(file), {});
    missing = unless_damaged([&] { return count_missing(earlier, taught); });
  } catch (const Error&) {
    throw Error(
        About(file),
        "exists, and is no backup that this quadrat reads; choose another name or delete it");
  }
  std::vector<std::string> parts;
  const auto add = [&](std::size_t count, std::string_view noun, std::string_view ending) {
    if (count == 0) return;
    parts.push_back(
        fmt::format("{} {}{}", fmt::group_digits(count), noun, count > 1 ? ending : ""));
  };
  add(missing.marks, "mark", "s");
  add(missing.classes, "class", "es");
  add(missing.searches, "saved search", "es");
  if (parts.empty()) return;
  monitor.announce_loss(fmt::format("this replaces {}, which holds {} that the collection lacks",
                                    file.string(), fmt::join(parts, " and ")));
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

RestoreReport restore(catalog::Database& database, const Json& backup, const Monitor& monitor) {
  Taught taught = read_backup(backup, catalog::read_settings(database).extract);
  return unless_damaged([&] { return add_taught(database, std::move(taught), monitor); });
}

RestoreReport restore(Collection& collection, const fs::path& file, const Monitor& monitor) try {
  const Json backup = read_backup_file(file);
  Session session = collection.write(&monitor);
  const RestoreReport report = restore(session.database(), backup, monitor);
  session.commit();
  return report;
} catch (const UsageError& error) {
  throw Error(About(file), "{}", error.what());
}

}  // namespace quadrat
