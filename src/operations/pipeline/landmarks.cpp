#include "operations/pipeline/later_pass.h"
#include "quadrat/indexing/index.h"
#include "storage/catalog/extras.h"
#include "storage/index/segment_upkeep.h"
#include "storage/sources/identity.h"

namespace quadrat {
namespace {

std::vector<FoundFile> files_at_hand(Collection& collection, const Monitor& monitor) {
  std::vector<FoundFile> found;
  for (const catalog::File& file : catalog::files_under(collection.read().database(), "/")) {
    monitor.check();
    try {
      found.push_back({file.path, stamp_of(file.path)});
    } catch (const Error&) {
      continue;  // it is counted among the files that lack the analysis
    }
  }
  return found;
}

}  // namespace

void add_landmarks(Collection& collection, const Monitor& monitor) {
  collection.require_exists();
  const Lock lock = lock_files(collection, monitor);
  {
    Session session = collection.write(&monitor);
    catalog::set_extra(session.database(), kLandmarks, true);
    session.commit();
  }
  ExtractSettings settings = collection.settings().extract;
  settings.tiles = false;  // which share the pass
  const std::vector<std::string> everywhere{"/"};
  later_pass(collection, IndexPass::second, everywhere, files_at_hand(collection, monitor),
             settings, monitor);
  update_all_segments(collection, Upkeep::routine, monitor);
}

}  // namespace quadrat
