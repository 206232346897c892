#include "methods/knn/query.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "methods/knn/ranking.h"
#include "quadrat/base/error.h"

namespace quadrat::knn {

LayerStats& LayerStats::operator+=(const LayerStats& more) {
  dimensions = std::max(dimensions, more.dimensions);
  vectors_in += more.vectors_in;
  vectors_kept += more.vectors_kept;
  bytes_read += more.bytes_read;
  return *this;
}

double visit_cost(const VectorStore& store, const Metric& metric) {
  constexpr double kCacheMiss = 1000;
  constexpr double kSystemCall = 8000;
  return (store.file() ? kSystemCall : kCacheMiss) +
         static_cast<double>(store.dim() * (6 + 2 * metric.row_count()));
}

Query::Query(const VectorStore& store, std::span<const std::uint8_t> removed,
             std::span<const float> point, const SearchOptions& options)
    : store_(store),
      removed_(removed),
      point_(point),
      options_(options),
      radius_(options.k == 0 ? -1 : options.within) {
  const std::size_t dim = store.dim();
  if (point.size() != dim) throw UsageError("query: expected {} values, not {}", dim, point.size());
  check_rows("query", point, dim);
  if (!options.metric) own_metric_ = Metric::identity(dim);
  if (metric().dim() != dim) {
    throw UsageError("metric: expected {} dimensions, not {}", dim, metric().dim());
  }
  if (!options.allowed.empty() && options.allowed.size() != store.size()) {
    throw UsageError("allowed: expected {} values, not {}", store.size(), options.allowed.size());
  }
  if (!(options.within >= 0))
    throw UsageError("within: expected 0 or more, not {}", options.within);
  if (options.threads < 0) throw UsageError("threads: expected 0 or more, not {}", options.threads);
}

std::size_t Query::next_allowed(std::size_t id, std::size_t end) const {
  constexpr std::array<std::uint8_t, 32> kNone{};
  while (id < end && !allows(id)) {
    const bool none = !options_.allowed.empty() && id + kNone.size() <= end &&
                      std::memcmp(&options_.allowed[id], kNone.data(), kNone.size()) == 0;
    id += none ? kNone.size() : 1;
  }
  return id;
}

void Query::start_from_previous() {
  // Under weights the codes' upper bounds give a radius for less than so many visits cost.
  constexpr std::size_t kMostWorthVisiting = 100;
  if (options_.k > kMostWorthVisiting && metric().row_count() == 0) return;

  std::vector<std::int64_t> ids(options_.previous.begin(), options_.previous.end());
  std::erase_if(ids, [&](std::int64_t id) {
    return id < 0 || std::cmp_greater_equal(id, store_.size()) || !allows(id);
  });
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  if (options_.k == 0 || ids.size() < options_.k) return;

  for (const std::int64_t id : ids) store_.prefetch(id);
  std::vector<double> distances;
  std::vector<float> buffer;
  for (const std::int64_t id : ids) {
    if (const double dist2 = measure(id, buffer, tally_); dist2 <= radius()) {
      distances.push_back(dist2);
    }
  }
  if (distances.size() < options_.k) return;
  const auto kth = distances.begin() + static_cast<std::ptrdiff_t>(options_.k - 1);
  std::ranges::nth_element(distances, kth);
  radius_ = *kth;
}

double Query::measure(std::size_t id, std::vector<float>& buffer, Tally& tally) const {
  ++tally.floats.vectors_in;
  return metric().squared_distance(store_.fetch(id, buffer), point_);
}

void Query::keep_nearest(std::vector<Neighbor>& neighbors) const {
  drop_beyond(neighbors, radius());
  sort_neighbors(neighbors);
  neighbors.resize(std::min(neighbors.size(), options_.k));
}

void Query::merge(std::vector<Neighbor> neighbors, const Tally& tally) {
  keep_nearest(neighbors);
  const std::scoped_lock lock(mutex_);
  std::vector<Neighbor> both(nearest_.size() + neighbors.size());
  std::ranges::merge(nearest_, neighbors, both.begin(), std::less());
  both.resize(std::min(both.size(), options_.k));
  nearest_ = std::move(both);
  if (nearest_.size() == options_.k) narrow(nearest_.back().dist2);

  for (const auto layer :
       {&Tally::boxes, &Tally::principal, &Tally::plain, &Tally::products, &Tally::floats}) {
    tally_.*layer += tally.*layer;
  }
  tally_.candidates += tally.candidates;
}

SearchResult Query::finish() {
  LayerStats& floats = tally_.floats;
  floats.dimensions = store_.dim();
  floats.vectors_kept = std::min(nearest_.size(), floats.vectors_in);
  floats.bytes_read = floats.vectors_in * store_.dim() * sizeof(float);
  SearchStats stats{{tally_.boxes, tally_.principal, tally_.plain, tally_.products, floats},
                    tally_.candidates,
                    floats.vectors_in};
  std::erase_if(stats.layers, [](const LayerStats& layer) { return layer.vectors_in == 0; });
  return {std::move(nearest_), std::move(stats)};
}

}  // namespace quadrat::knn
