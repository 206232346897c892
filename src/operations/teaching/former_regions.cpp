#include "operations/teaching/former_regions.h"

#include <algorithm>

#include "base/text.h"
#include "protocol/requests/analysers.h"
#include "protocol/requests/marks.h"
#include "protocol/workers/pool.h"
#include "storage/catalog/files.h"
#include "storage/catalog/former_regions.h"

namespace quadrat::semantic {
namespace {

// Until `index` reads the file again, they would put other ground under the marks.
void erase_unturned_tiles(catalog::Database& database, const std::string& hash,
                          const ExtractSettings& settings) {
  const auto content = catalog::find_content(database, hash);
  if (!content || !was_read_by_former_decoder(*content)) return;
  const std::vector<Analyser> analysers = analysers_for(settings);
  for (catalog::Analysis analysis : content->analyses) {
    const auto maker = std::ranges::find(analysers, analysis.name, &Analyser::name);
    if (maker == analysers.end() || maker->output != Analyser::Output::tile_vectors) continue;
    analysis.state = catalog::Analysis::State::started;
    catalog::replace_analysis(database, content->id, analysis);
    catalog::set_state(database, content->id, analysis);
  }
  catalog::renew_files(database, content->id);
}

}  // namespace

void turn_former_regions(Collection& collection, const FileOutline& file, const Monitor& monitor) {
  if (!collection.exists()) return;
  const auto former = catalog::read_former_regions(collection.read().database(), file.hash);
  if (former.empty()) return;
  requests::TurnRegions request{file.path, collection.settings().extract};
  for (const catalog::FormerRegion& each : former) request.regions.push_back(each.region);
  std::vector<Region> upright;
  if (failure_of([&] { upright = collection.workers().call(request, monitor); })) return;

  Session session = collection.write(&monitor);
  for (std::size_t i = 0; i < former.size(); ++i) {
    catalog::settle_region(session.database(), former[i].mark,
                           upright.empty() ? std::nullopt : std::optional(upright.at(i)));
  }
  if (!upright.empty()) erase_unturned_tiles(session.database(), file.hash, request.settings);
  session.commit();
  if (upright.empty()) return;
  monitor.warn(fmt::format("{} is now shown upright; moved its {} to stay on the same ground",
                           file.path.string(), count_of(former.size(), "mark")));
}

void turn_former_regions(Collection& collection, const Monitor& monitor) {
  if (!collection.exists()) return;
  const auto paths = catalog::paths_with_former_regions(collection.read().database());
  for (std::size_t done = 0; const std::string& path : paths) {
    monitor.progress("Reading marks", done++, paths.size());
    FileOutline file;
    if (failure_of([&] { file = identified(collection, path, monitor); })) continue;
    turn_former_regions(collection, file, monitor);
  }
}

}  // namespace quadrat::semantic
