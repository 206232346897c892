#include "quadrat/knn/query.h"

#include <algorithm>

#include "quadrat/base/error.h"
#include "quadrat/base/monitored_for.h"

namespace quadrat::knn {
namespace {

void accumulate(LayerStats& total, const LayerStats& part) {
  total.dimensions = std::max(total.dimensions, part.dimensions);
  total.vectors_in += part.vectors_in;
  total.vectors_kept += part.vectors_kept;
  total.bytes_read += part.bytes_read;
}

}  // namespace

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
  if (!options.metric) identity_ = Metric::identity(dim);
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

void Query::start_from_previous() {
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

double Query::visit_cost() const {
  constexpr double kCacheMiss = 1000;
  constexpr double kSystemCall = 8000;
  return (store_.file() ? kSystemCall : kCacheMiss) +
         static_cast<double>(store_.dim() * (6 + 2 * metric().row_count()));
}

double Query::measure(std::size_t id, std::vector<float>& buffer, Tally& tally) const {
  ++tally.floats.vectors_in;
  return metric().squared_distance(store_.fetch(id, buffer), point_);
}

void Query::measure_all(Run ids, const Monitor& monitor) {
  constexpr double kChunkCost = 1e7;
  const auto chunk = static_cast<std::size_t>(kChunkCost / visit_cost()) + 1;
  const auto measure_chunk = [&](std::size_t number, const Monitor&) {
    const std::size_t first = ids.first + number * chunk;
    Tally tally;
    std::vector<float> buffer;
    for (std::size_t id = first; id < std::min(first + chunk, ids.end()); ++id) {
      if (allows(id)) offer(id, measure(id, buffer, tally));
    }
    tally.candidates = tally.floats.vectors_in;
    record(tally);
  };
  monitored_for(divide_up(ids.size, chunk), options_.threads, monitor, measure_chunk);
}

void Query::offer(std::size_t id, double dist2) {
  if (!(dist2 <= radius())) return;
  const Neighbor offered{static_cast<std::int64_t>(id), dist2};
  const std::scoped_lock lock(mutex_);
  if (nearest_.size() < options_.k) {
    nearest_.push_back(offered);
    if (nearest_.size() < options_.k) return;
    std::ranges::make_heap(nearest_, std::less());
  } else if (offered < nearest_.front()) {
    std::ranges::pop_heap(nearest_, std::less());
    nearest_.back() = offered;
    std::ranges::push_heap(nearest_, std::less());
  }
  radius_.store(nearest_.front().dist2, std::memory_order_relaxed);
}

void Query::record(const Tally& tally) {
  const std::scoped_lock lock(mutex_);
  for (const auto layer : {&Tally::boxes, &Tally::principal, &Tally::plain, &Tally::floats}) {
    accumulate(tally_.*layer, tally.*layer);
  }
  tally_.candidates += tally.candidates;
}

SearchResult Query::finish() {
  std::ranges::sort(nearest_, std::less());
  LayerStats& floats = tally_.floats;
  floats.dimensions = store_.dim();
  floats.vectors_kept = std::min(nearest_.size(), floats.vectors_in);
  floats.bytes_read = floats.vectors_in * store_.dim() * sizeof(float);
  SearchStats stats{
      {tally_.boxes, tally_.principal, tally_.plain, floats}, tally_.candidates, floats.vectors_in};
  std::erase_if(stats.layers, [](const LayerStats& layer) { return layer.vectors_in == 0; });
  return {std::move(nearest_), std::move(stats)};
}

SearchResult scan(std::span<const float> vectors, std::size_t dim, std::span<const float> query,
                  const SearchOptions& options) {
  const std::size_t count = check_rows("vectors", vectors, dim);
  const VectorStore store(dim, vectors);
  Query search(store, {}, query, options);
  search.measure_all({0, count}, {});
  return search.finish();
}

}  // namespace quadrat::knn
