#include <nlohmann/json.hpp>

#include "quadrat/collection/collection.h"
#include "quadrat/collection/summary.h"
#include "quadrat/indexing/backup.h"
#include "quadrat/indexing/check.h"
#include "quadrat/indexing/forget.h"
#include "quadrat/indexing/index.h"
#include "quadrat/indexing/merge.h"

using namespace quadrat;

int main() {
  Collection photos("collection", 2);
  const Monitor monitor;
  const IndexOptions options{
      .paths = {"photos"}, .exclude = {"*.png"}, .tiles = true, .model = "none"};
  const IndexReport indexed = index(photos, options, monitor);
  fmt::println("{} {} {} {}", indexed.added, indexed.removed, indexed.skipped[0].reason,
               indexed.offline[0]);
  const ForgetReport forgotten = forget(photos, {"photos/old"}, monitor);
  const CheckReport checked = check(photos, monitor);
  const MergeReport merged = merge(photos, {"other"}, monitor);
  fmt::println("{} {} {} {} {}", forgotten.marks, checked.problems[0], merged.added,
               merged.taught.marks, merged.labellers);
  const Summary summary = summarise(photos);
  fmt::println("{} {} {} {} {}", summary.files, summary.roots[0], summary.skipped[0].path,
               summary.settings.extract.tile_size, summary.features[0].name);

  const Lock lock = lock_files(photos, monitor);
  const Json backup = back_up(photos.read().database());
  Session session = photos.write();
  const RestoreReport restored = restore(session.database(), backup);
  session.commit();
  fmt::println("{} {} {}", restored.marks, restored.classes, restored.searches);
}
