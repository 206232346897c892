#pragma once

#include <limits>
#include <span>
#include <vector>

#include "operations/query/selection.h"

namespace quadrat {

// Exact nearest neighbours over all the segments of a snapshot, as if they were one index.
struct NearestSearch {
  Items& items;
  const Selection& selection;
  std::span<const float> point;
  const knn::Metric& metric;
  const Monitor& monitor;

  double within = std::numeric_limits<double>::infinity();  // squared
  bool first_layer_only = false;
  std::span<const RowId> previous;  // rows that are probably near: a speed-up

  // Up to `count` rows, nearest first. What it cost is added to `pass`.
  std::vector<Candidate> run(std::size_t count, Pass& pass) const;
};

}  // namespace quadrat
