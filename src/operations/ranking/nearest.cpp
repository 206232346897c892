#include "operations/ranking/nearest.h"

#include <algorithm>

namespace quadrat {
namespace {

void add_layers(std::vector<knn::LayerStats>& total, const std::vector<knn::LayerStats>& more) {
  for (const knn::LayerStats& layer : more) {
    const auto same = std::ranges::find(total, layer.name, &knn::LayerStats::name);
    if (same == total.end()) {
      total.push_back(layer);
    } else {
      *same += layer;
    }
  }
}

}  // namespace

std::vector<Candidate> NearestSearch::run(const Probe& probe, const Selection& selection,
                                          const Limits& limits, Pass& pass) const {
  const auto [count, within, first_layer_only] = limits;
  std::vector<Candidate> nearest;
  const auto& parts = items.index().parts;
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    std::vector<std::int64_t> near_ids;
    for (const RowId row : previous) {
      if (row.part == part) near_ids.push_back(row.row);
    }
    // Rows that no index holds yet must be estimated like the others, or they would seem farther.
    const Segment* first = parts.front().segment.get();
    const auto estimate =
        first_layer_only && first->is_indexed() && !parts[part].segment->is_indexed()
            ? std::optional(first->first_layer_metric(probe.metric))
            : std::nullopt;
    const knn::SearchResult found = parts[part].segment->search(
        probe.point,
        {.k = count,
         .metric = estimate ? &*estimate : &probe.metric,
         .previous = near_ids,
         .allowed = selection.mask(part),
         .within = nearest.size() == count ? nearest.back().dist2 : within,
         .first_layer_only = first_layer_only},
        monitor);
    add_layers(pass.layers, found.stats.layers);

    std::vector<Candidate> more;
    more.reserve(found.neighbors.size());
    for (const auto& [id, dist2] : found.neighbors) {
      more.push_back({{part, static_cast<std::uint32_t>(id)}, dist2});
    }
    items.merge(nearest, more, count);
  }
  return nearest;
}

}  // namespace quadrat
