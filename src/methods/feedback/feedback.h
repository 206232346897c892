#pragma once

// Turns marked vectors into a search (docs/feedback.md). A learner sees only the marks, never the
// collection, so that one machine and many shards give the same answer.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "quadrat/feedback/learner.h"
#include "quadrat/knn/metric.h"

namespace quadrat::feedback {

struct Mark {
  std::span<const float> vector;
  double relevance = 1;  // above zero a like, below an unlike; only the ratios matter
};

// Find the neighbours of `point` under `metric`; then, given a `score`, order them by it.
struct Plan {
  std::vector<float> point;
  knn::Metric metric;
  std::size_t shortlist = 0;                            // neighbours to fetch for `score`
  std::function<double(std::span<const float>)> score;  // higher is better; thread-safe
};

// `weights` holds the user's weight for each dimension; where it is zero, values are never used.
// A single like gives a plain search for it. The plan does not refer to the arguments.
// Throws UsageError without a like.
Plan learn(Learner learner, std::span<const Mark> marks, std::span<const float> weights);

// How many items of a ranking to pass on to the next layer: at least `at_least` if there are as
// many, and all of a tie or none. The ranking's first thousand or so are enough.
std::size_t automatic_cut(std::span<const double> ascending_distances, std::size_t at_least);

}  // namespace quadrat::feedback
