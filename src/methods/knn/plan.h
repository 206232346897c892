#pragma once

// Turns a query and its metric into lower bounds that the kernels can evaluate on one segment.
// docs/vector-index.md derives them.

#include <optional>

#include "methods/knn/bound.h"
#include "methods/knn/query.h"
#include "methods/knn/segment.h"

namespace quadrat::knn {

struct Plan {
  BoxTest boxes;  // in the lengths of `principal`
  Bound principal;
  Bound plain;

  // The principal layer takes each coordinate times its factor, and then mixes them by any shear.
  std::vector<double> factors;
  Matrix shear;
};

// None if distances are too small to bound, or all zero.
std::optional<Plan> make_plan(const Space& space, const Segment& segment, const Query& query);

// What the principal layer estimates. None if it can tell nothing.
std::optional<Metric> first_layer_metric(const Space& space, const Segment& segment,
                                         const Query& query);

}  // namespace quadrat::knn
