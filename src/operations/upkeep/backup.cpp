#include "quadrat/indexing/backup.h"

#include <set>

#include "base/json.h"
#include "quadrat/base/error.h"
#include "storage/catalog/database.h"
#include "storage/catalog/marks.h"

namespace quadrat {
namespace {

using catalog::MarkOwner;

constexpr int kBackupFormat = 1;

Json marks_of(catalog::Database& database, MarkOwner owner, const std::string& name) {
  Json marks = Json::array();
  for (const catalog::Mark& mark : catalog::rescue_marks(database, owner, name)) {
    marks.push_back({{"item", to_string(mark.address)},
                     {"hash", mark.hash},
                     {"relevance", mark.relevance},
                     {"vectors", mark.vectors}});
  }
  return marks;
}

// Equal for marks of which a catalogue holds only one: a tile has one class, and an item one
// relevance in each search.
std::string place_of(MarkOwner owner, const catalog::Mark& mark) {
  Address address = mark.address;
  address.path = mark.hash;
  return owner == MarkOwner::search ? to_string(address) + " " + mark.name : to_string(address);
}

// `groups` are searches or classes, each with a name and marks. Returns how many were new.
std::size_t restore_marks(catalog::Database& database, MarkOwner owner, const Json& groups) {
  std::set<std::string> taken;
  for (const auto& mark : catalog::read_marks(database, owner)) taken.insert(place_of(owner, mark));
  std::size_t added = 0;
  for (const Json& group : groups) {
    for (const Json& json : group.at("marks")) {
      const catalog::Mark mark{group.at("name"), json.at("hash"),
                               parse_address(json.at("item").get<std::string>()),
                               json.at("relevance"), json.at("vectors").get<Vectors>()};
      if (taken.contains(place_of(owner, mark))) continue;
      catalog::add_mark(database, owner, mark);
      ++added;
    }
  }
  return added;
}

RestoreReport restore_checked(catalog::Database& database, const Json& backup) {
  RestoreReport report;
  for (const Json& tile_class : backup.at("classes")) {
    report.classes += database.integer(
        "INSERT OR IGNORE INTO classes (name, colour) VALUES (?, ?) RETURNING 1",
        {tile_class.at("name").get<std::string>(), tile_class.at("colour").get<int>()});
  }
  for (const Json& search : backup.at("searches")) {
    report.searches += database.integer(
        "INSERT OR IGNORE INTO searches VALUES (?, ?, 0) RETURNING 1",
        {search.at("name").get<std::string>(), catalog::Blob(Json::to_cbor(search.at("query")))});
  }
  report.marks = restore_marks(database, MarkOwner::tile_class, backup.at("classes")) +
                 restore_marks(database, MarkOwner::search, backup.at("searches"));
  return report;
}

}  // namespace

Json back_up(catalog::Database& database) {
  Json classes = Json::array();
  for (auto rows = database.query("SELECT name, colour FROM classes ORDER BY id"); rows.next();) {
    classes.push_back({{"name", rows.text(0)},
                       {"colour", rows.integer(1)},
                       {"marks", marks_of(database, MarkOwner::tile_class, rows.text(0))}});
  }
  Json searches = Json::array();
  for (auto rows = database.query("SELECT name, query FROM searches ORDER BY name"); rows.next();) {
    // Filters and weights are soon typed again, and must not keep the marks from being saved.
    searches.push_back({{"name", rows.text(0)},
                        {"query", rows.is_sound(1) ? rows.cbor(1) : Json::object()},
                        {"marks", marks_of(database, MarkOwner::search, rows.text(0))}});
  }
  return {{"quadrat_backup", kBackupFormat}, {"classes", classes}, {"searches", searches}};
}

RestoreReport restore(catalog::Database& database, const Json& backup) {
  if (!backup.contains("quadrat_backup") || !backup["quadrat_backup"].is_number()) {
    throw UsageError("is not from `quadrat backup`");
  }
  if (backup["quadrat_backup"] != kBackupFormat) {
    throw UsageError("has format {}, but this quadrat reads format {}; upgrade quadrat",
                     dump(backup["quadrat_backup"]), kBackupFormat);
  }
  try {
    return restore_checked(database, backup);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // "[json.exception.…] cause"
    throw UsageError("is damaged: {}", message.substr(message.find(' ') + 1));
  }
}

}  // namespace quadrat
