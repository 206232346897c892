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

const Registration kJobs(describe_mark);

}  // namespace
}  // namespace quadrat::jobs
