#pragma once

// Statistics of planes. `weights` has the size of the planes, or is empty for equal weights; where
// all weights are zero, so is the result. Planes are 4 by 4 or larger.

#include <span>
#include <vector>

#include "methods/features/plane.h"

namespace quadrat::features {

using Values = std::vector<float>;

struct Moments {
  float mean = 0;
  float deviation = 0;
};

Moments moments(const Plane& plane, const Plane& weights);

// The plane with its mean removed, and scaled so that the dot product of two such planes is their
// correlation. A deviation well below `noise` counts as none, and correlates with nothing.
Plane standardised(const Plane& plane, const Plane& weights, float noise);

float dot(const Plane& a, const Plane& b);

// Each value in `positions` is a fractional bin number, and is split between the two nearest bins,
// so that a small change of the picture is a small change of the histogram.
struct Axis {
  const Plane& positions;
  int bins;  // at least 2
};

// The share of the pixels in each bin; for two axes, row by row.
Values histogram(const Axis& axis, const Plane& weights);
Values histogram(const Axis& rows, const Axis& columns, const Plane& weights);

// Square roots make the Euclidean distance between histograms the Hellinger distance.
void append_roots(std::span<const float> shares, float scale, Values& out);

// The 5th, 25th, 50th, 75th and 95th percentile of the values whose weight is not zero.
void append_percentiles(const Plane& plane, const Plane& weights, Values& out);

}  // namespace quadrat::features
