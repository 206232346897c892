#include "quadrat/indexing/forget.h"

#include <algorithm>

#include "base/files.h"
#include "operations/pipeline/companions.h"
#include "quadrat/indexing/index.h"
#include "storage/catalog/database.h"
#include "storage/catalog/files.h"
#include "storage/catalog/marks.h"
#include "storage/index/segment_upkeep.h"

namespace quadrat {
namespace {

// The tables whose rows have a path.
constexpr const char* kTables[] = {"files", "skipped", "roots", "marks"};

std::size_t delete_rows(catalog::Database& database, std::string_view table,
                        const std::string& condition, const std::vector<catalog::Value>& values) {
  database.execute(fmt::format("DELETE FROM {} WHERE {}", table, condition), values);
  return database.integer("SELECT changes()");
}

void forget_under(catalog::Database& database, const std::string& path, ForgetReport& report) {
  const std::string under = catalog::under_condition("path", 1);
  report.marks += catalog::forget_marks(
      database, [&](const std::string& marked) { return is_within(marked, path); });
  report.files += delete_rows(database, "files", under, {path});
  delete_rows(database, "skipped", under, {path});
  delete_rows(database, "roots", under, {path});
}

}  // namespace

ForgetReport forget(Collection& collection, const std::vector<std::filesystem::path>& paths,
                    const Monitor& monitor) {
  if (paths.empty()) throw UsageError("name a folder or a file to forget");
  collection.require_exists();
  const Lock lock = lock_files(collection, monitor);
  ForgetReport report;
  {
    Session session = collection.write(&monitor);
    catalog::Database& database = session.database();
    for (const auto& path : paths) {
      const auto has_rows = [&](const char* table) {
        const auto sql =
            fmt::format("SELECT 1 FROM {} WHERE {}", table, catalog::under_condition("path", 1));
        return database.integer(sql, {absolute_path(path)}) != 0;
      };
      if (std::ranges::none_of(kTables, has_rows)) {
        throw Error(About(path), "is not in the collection");
      }
    }
    for (const auto& path : paths) forget_under(database, absolute_path(path), report);
    pair_companions(database);
    catalog::prune_contents(database);
    session.commit();
  }
  for (const Level level : {Level::frames, Level::tiles}) {
    update_segments(collection, level, Upkeep::purge, monitor);
  }
  if (!collection.checkpoint(monitor)) {
    monitor.warn(
        "another program is reading the collection; run `quadrat check` later, to "
        "overwrite the space that these files took");
  }
  return report;
}

}  // namespace quadrat
