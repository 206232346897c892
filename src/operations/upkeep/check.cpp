#include "quadrat/indexing/check.h"

#include <set>

#include "base/json.h"
#include "base/text.h"
#include "operations/pipeline/companions.h"
#include "quadrat/indexing/index.h"
#include "storage/catalog/database.h"
#include "storage/catalog/files.h"
#include "storage/catalog/marks.h"
#include "storage/index/segment_upkeep.h"

namespace quadrat {
namespace {

void check_structure(catalog::Database& database, CheckReport& report) {
  const auto note = [&](const std::string& fault) {
    report.problems.push_back(fmt::format("{}: {}", database.path().string(), fault));
  };
  for (catalog::Rows rows = database.query("PRAGMA integrity_check(10)"); rows.next();) {
    if (rows.text(0) != "ok") note(rows.text(0));
  }
  catalog::Rows orphans = database.query("PRAGMA foreign_key_check");
  if (orphans.next()) note(fmt::format("a row of {} refers to nothing", orphans.text(0)));
}

// A table and one of its columns.
using Column = std::pair<std::string, std::string>;

std::vector<Column> blob_columns(catalog::Database& database) {
  std::vector<Column> columns;
  catalog::Rows rows = database.query(
      "SELECT tables.name, columns.name FROM sqlite_schema AS tables, "
      "pragma_table_info(tables.name) AS columns WHERE tables.type = 'table' AND columns.type = "
      "'BLOB'");
  while (rows.next()) columns.emplace_back(rows.text(0), rows.text(1));
  return columns;
}

// The rows whose blobs fail their checksums.
struct Damage {
  std::set<catalog::ContentId> contents;
  std::set<std::int64_t> marks;
};

// The values of `key` in the rows whose blob fails its checksum.
std::set<std::int64_t> damaged_rows(catalog::Database& database, const Column& column,
                                    std::string_view key, const Monitor& monitor) {
  std::set<std::int64_t> keys;
  catalog::Rows rows =
      database.query(fmt::format("SELECT {}, {} FROM {}", key, column.second, column.first));
  while (rows.next()) {
    monitor.progress("Checking", 0, 0);
    if (!rows.is_sound(1)) keys.insert(rows.integer(0));
  }
  return keys;
}

// What cannot be repaired goes to the report instead.
Damage check_blobs(catalog::Database& database, CheckReport& report, const Monitor& monitor) {
  Damage damage;
  for (const Column& column : blob_columns(database)) {
    const std::string& table = column.first;
    const bool is_of_content =
        database.integer("SELECT 1 FROM pragma_table_info(?) WHERE name = 'content'", {table}) != 0;
    auto keys = damaged_rows(database, column, is_of_content ? "content" : "rowid", monitor);
    if (is_of_content || table == "contents") {
      damage.contents.merge(keys);
    } else if (table == "marks" || table == "mark_tiles") {
      damage.marks.merge(keys);
    } else if (!keys.empty()) {
      report.problems.push_back(fmt::format("{}: damage in {} of the table {}",
                                            database.path().string(), count_of(keys.size(), "row"),
                                            table));
    }
  }
  return damage;
}

void repair(catalog::Database& database, const Damage& damage, CheckReport& report) {
  for (const catalog::ContentId content : damage.contents) {
    for (const catalog::File& file : catalog::files_with_content(database, content)) {
      catalog::remove_file(database, file.path);
      report.repaired.push_back(
          fmt::format("{}: its record was damaged; `quadrat index` will read it again", file.path));
    }
  }
  catalog::prune_contents(database);
  pair_companions(database);

  if (const std::size_t marks = catalog::drop_damaged_mark_vectors(database)) {
    report.repaired.push_back(count_of(marks, "mark") + " will be read from the file again");
  }
}

// Reading may take minutes, so it holds up nobody who is marking meanwhile.
void check_catalog(Collection& collection, CheckReport& report, const Monitor& monitor) {
  monitor.progress("Checking", 0, 0);
  check_structure(collection.read(&monitor).database(), report);
  if (!report.problems.empty()) return;  // writing to a broken file could spread the damage
  const Damage damage = check_blobs(collection.read(&monitor).database(), report, monitor);
  if (damage.contents.empty() && damage.marks.empty()) return;
  Session session = collection.write(&monitor);
  repair(session.database(), damage, report);
  session.commit();
}

}  // namespace

CheckReport check(Collection& collection, const Monitor& monitor) {
  collection.require_exists();
  const Lock lock = lock_files(collection, monitor);
  CheckReport report;
  check_catalog(collection, report, monitor);
  if (!report.problems.empty()) return report;
  for (const Level level : {Level::frames, Level::tiles}) {
    if (update_segments(collection, level, Upkeep::verify, monitor) > 0) {
      report.repaired.push_back(fmt::format("rebuilt the search index of {}", name_of(level)));
    }
  }
  collection.checkpoint(monitor);  // finishes the erasing of an interrupted `forget`
  return report;
}

}  // namespace quadrat
