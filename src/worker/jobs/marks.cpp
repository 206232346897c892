// Reading the tiles that a mark covers.

#include "protocol/requests/marks.h"

#include "methods/labelling/classes.h"
#include "worker/analysers/tiling.h"
#include "worker/jobs/items.h"

namespace quadrat::jobs {
namespace {

requests::DescribeMark::Reply describe_mark(const requests::DescribeMark& request,
                                            const Monitor& monitor) {
  const analysers::Team team(request.settings);
  const auto [source, region] = open_item(request.item, request.settings, monitor);
  const Size picture = source->info().size;
  const std::vector<std::uint32_t> cells =
      labelling::cells_to_keep(request.item.region, TileGrid(picture, request.settings.tile_size));
  std::vector<TileRun> runs =
      analysers::describe_cells(*source, cells, team, [&] { monitor.check(); });
  if (runs.empty()) {
    for (auto& [id, vector] : analysers::describe_as_tile(*source, region, team)) {
      runs.push_back({.extractor = id, .vectors = std::move(vector)});
    }
  }
  if (runs.empty()) throw UsageError("the region holds no data");
  return {source->info(), picture, std::move(runs)};
}

requests::TurnRegions::Reply turn_regions(const requests::TurnRegions& request,
                                          const Monitor& monitor) {
  const auto source = open_item({request.path}, request.settings, monitor).source;
  const media::Orientation turn = source->turn_since_format_1();
  if (turn == media::Orientation()) return {};
  const Size stored = turn.upright(source->info().size);
  std::vector<Region> upright;
  upright.reserve(request.regions.size());
  for (const Region& region : request.regions) {
    upright.push_back(
        turn.upright(intersection(region, {0, 0, stored.width, stored.height}), stored));
  }
  return upright;
}

const Registration kJobs(describe_mark, turn_regions);

}  // namespace
}  // namespace quadrat::jobs
