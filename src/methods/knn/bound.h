#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "methods/knn/kernels.h"
#include "methods/knn/linear_algebra.h"
#include "methods/knn/segment.h"

namespace quadrat::knn {

// The difference from the query along one axis is gain u - shift, for a stored coordinate u.
struct Difference {
  double gain = 0;
  double shift = 0;

  double reach() const { return gain + std::abs(shift); }
  Difference times(double factor) const { return {gain * factor, shift * factor}; }
  Difference normalized() const { return reach() > 0 ? times(1 / reach()) : *this; }
};

using Differences = std::vector<Difference>;

// The most that a projection on `direction` can be.
double reach_along(std::span<const double> direction, const Differences& differences);

// One layer's lower bound, as steps for the kernels. They work in lengths of about 1 at most, so
// that no float overflows.
struct Bound {
  // More than is lost in sums of floats, and by axes that are not quite orthonormal.
  static constexpr double kRelativeSlack = 1e-4;

  // Adds the squares of the differences: a step for each stripe that has any, those that promise
  // most for each byte first. `variances`, of the stored coordinates, may be empty.
  void add_squares(const Segment& segment, std::span<const Stripe> stripes,
                   const Differences& differences, std::span<const float> variances);

  // Adds the squares of the projections on `rows`: a step for every four, which reads each stripe
  // only as far as their entries reach.
  void add_projections(const Segment& segment, std::span<const Stripe> stripes,
                       const Differences& differences, const Matrix& rows);

  // The length beyond which a kernel may rule a vector out, for a squared radius.
  float limit(double radius2) const;

  // The inverse: no vector of this length in the kernels has a smaller squared distance.
  double least_distance(double length) const {
    const double least = std::max(0.0, length - slack) * (1 - kRelativeSlack);
    return std::max(0.0, least * least - excess) * unit * unit;
  }

  // Nor a larger one, if the bound is `whole`.
  double most_distance(double length) const {
    const double most = (length + slack) * (1 + kRelativeSlack) * unit;
    return most * most;
  }

  std::vector<Step> steps;  // none if the layer can tell nothing
  std::size_t dimensions = 0;
  bool whole = false;  // whether the steps add up all of the distance, to within their error
  double unit = 1;     // the distance that a length of 1 stands for
  double slack = 0;    // a length, for rounding
  double excess = 0;   // a squared length, by which the bound's metric may exceed the query's
};

// The bound that the first rows of a lower triangular matrix give for the tree's boxes.
BoxTest box_test(const Matrix& triangle, const Differences& differences);

}  // namespace quadrat::knn
