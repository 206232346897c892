#pragma once

// Turns a query and its metric into lower bounds that the kernels can evaluate on one segment.
// docs/vector-index.md derives them.

#include <cstddef>
#include <optional>
#include <vector>

#include "quadrat/knn/kernels.h"
#include "quadrat/knn/query.h"
#include "quadrat/knn/segment.h"

namespace quadrat::knn {

// One layer's bound. Kernels work in lengths of about 1 at most, so that no float overflows.
struct Bound {
  // The length beyond which a kernel may rule a vector out, for a squared radius.
  float limit(double radius2) const;
  // The inverse: no vector of this length in the kernels has a smaller squared distance.
  double least_distance(double length) const;

  std::vector<Step> steps;  // none if the layer can tell nothing
  std::size_t dimensions = 0;
  double unit = 1;    // the distance that a length of 1 stands for
  double slack = 0;   // a length, for rounding
  double excess = 0;  // a squared length, by which the bound's metric may exceed the query's
};

struct Plan {
  BoxTest boxes;  // in the lengths of `principal`
  Bound principal;
  Bound plain;
};

// None if distances are too small to bound, or all zero.
std::optional<Plan> make_plan(const Space& space, const Segment& segment, const Query& query);

}  // namespace quadrat::knn
