#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "methods/knn/space.h"
#include "methods/knn/vector_store.h"
#include "quadrat/knn/search.h"

namespace quadrat::knn {

// What one thread did in each layer.
struct Tally {
  LayerStats boxes{"boxes"};
  LayerStats principal{"principal axes"};
  LayerStats plain{"codes"};
  LayerStats products{"products"};
  LayerStats floats{"vectors"};
  std::size_t candidates = 0;
};

// Of measuring one vector. Costs are in bytes of codes that could be scanned in the same time.
double visit_cost(const VectorStore& store, const Metric& metric);

// One search under way: what was asked, and the nearest vectors so far. Threads may share it.
class Query {
 public:
  // `removed` has a byte for each id, or is empty. Throws UsageError if the request is wrong.
  Query(const VectorStore& store, std::span<const std::uint8_t> removed,
        std::span<const float> point, const SearchOptions& options);

  const VectorStore& store() const { return store_; }
  std::span<const float> point() const { return point_; }
  const SearchOptions& options() const { return options_; }
  const Metric& metric() const { return own_metric_ ? *own_metric_ : *options_.metric; }
  void measure_by(Metric metric) { own_metric_ = std::move(metric); }  // while no thread searches

  bool filters() const { return !options_.allowed.empty() || !removed_.empty(); }
  bool allows(std::size_t id) const {
    return (options_.allowed.empty() || options_.allowed[id]) &&
           (removed_.empty() || !removed_[id]);
  }
  std::size_t next_allowed(std::size_t id, std::size_t end) const;  // `end` if there is none

  // Squared. Nothing farther can be in the answer.
  double radius() const { return radius_.load(std::memory_order_relaxed); }
  void narrow(double radius) {
    double old = this->radius();
    while (radius < old && !radius_.compare_exchange_weak(old, radius, std::memory_order_relaxed)) {
    }
  }

  // Starts from the k-th distance among `previous` (Newsam et al., section 3.4).
  void start_from_previous();

  double visit_cost() const { return knn::visit_cost(store_, metric()); }
  double measure(std::size_t id, std::vector<float>& buffer, Tally& tally) const;

  // Drops all but the k nearest within the radius, and sorts them.
  void keep_nearest(std::vector<Neighbor>& neighbors) const;

  // Takes what a thread has found. No id may come twice.
  void merge(std::vector<Neighbor> neighbors, const Tally& tally);
  SearchResult finish();

 private:
  const VectorStore& store_;
  std::span<const std::uint8_t> removed_;
  std::span<const float> point_;
  const SearchOptions& options_;
  std::optional<Metric> own_metric_;

  std::atomic<double> radius_;
  std::mutex mutex_;               // guards what follows
  std::vector<Neighbor> nearest_;  // at most k, in order
  Tally tally_;
};

}  // namespace quadrat::knn
