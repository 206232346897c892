#pragma once

// Selecting and sorting without branches on the data, which would otherwise be most of a search for
// many neighbours. Distances must be neither negative nor NaN.

#include <cstddef>
#include <limits>
#include <vector>

#include "quadrat/knn/search.h"

namespace quadrat::knn {

void sort_neighbors(std::vector<Neighbor>& neighbors);

// Keeps the order.
void drop_beyond(std::vector<Neighbor>& neighbors, double radius);

// An upper bound on the k-th smallest of the values so far. It is exact for a small k, and
// otherwise catches up after every k / 8 values that would lower it.
class KthSmallest {
 public:
  explicit KthSmallest(std::size_t k);  // at least 1

  double bound() const { return bound_; }
  void add(double value);
  void clear();

 private:
  std::size_t k_;
  std::vector<double> values_;  // for a small k, always k of them, ascending
  double bound_ = std::numeric_limits<double>::infinity();
};

}  // namespace quadrat::knn
