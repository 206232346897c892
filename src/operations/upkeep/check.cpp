#include "quadrat/indexing/check.h"

#include "base/text.h"
#include "operations/pipeline/companions.h"
#include "quadrat/indexing/index.h"
#include "storage/catalog/files.h"
#include "storage/catalog/integrity.h"
#include "storage/catalog/marks.h"
#include "storage/index/segment_upkeep.h"

namespace quadrat {
namespace {

void repair(catalog::Database& database, const catalog::Damage& damage, CheckReport& report) {
  for (const catalog::ContentId content : damage.contents) {
    for (const catalog::File& file : catalog::files_with_content(database, content)) {
      catalog::remove_file(database, file.path);
      report.repaired.push_back(
          fmt::format("{}: its record was damaged; `quadrat index` will read it again", file.path));
    }
    catalog::erase_content(database, content);
  }
  pair_companions(database);
  if (!damage.in_marks) return;
  report.repaired.push_back(count_of(catalog::drop_damaged_mark_vectors(database), "mark") +
                            " will be read from the file again");
}

// Reading may take minutes, so it holds up nobody who is marking meanwhile.
void check_catalog(Collection& collection, CheckReport& report, const Monitor& monitor) {
  const std::string path = collection.read().database().path();
  monitor.progress("Checking", 0, 0);
  for (const std::string& fault :
       catalog::structural_faults(collection.read(&monitor).database())) {
    report.problems.push_back(fmt::format("{}: {}", path, fault));
  }
  if (!report.problems.empty()) return;  // writing to a broken file could spread the damage
  const auto damage = catalog::find_damaged_blobs(collection.read(&monitor).database(), monitor);
  for (const auto& [table, rows] : damage.other_rows) {
    report.problems.push_back(
        fmt::format("{}: damage in {} of the table {}", path, count_of(rows, "row"), table));
  }
  if (damage.contents.empty() && !damage.in_marks) return;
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
  for (const std::string& kind : update_all_segments(collection, Upkeep::verify, monitor)) {
    report.repaired.push_back("rebuilt the search index of " + kind);
  }
  collection.checkpoint(monitor);  // finishes the erasing of an interrupted `forget`
  return report;
}

}  // namespace quadrat
