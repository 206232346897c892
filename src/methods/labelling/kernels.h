#pragma once

// The inner loops of the support vector machines, compiled for each instruction set.

#include <cstddef>
#include <span>
#include <vector>

#include "methods/labelling/matrix.h"

namespace quadrat::labelling {

// Every array that a kernel scans is a multiple of this long.
inline constexpr std::size_t kPanel = 32;

inline std::size_t padded(std::size_t count) { return (count + kPanel - 1) / kPanel * kPanel; }

// Points transposed in groups of kPanel, so that one load reads a coordinate of many.
struct Panels {
  Panels() = default;
  explicit Panels(const Matrix& points);

  std::vector<float> coordinates;  // by panel, then axis, then point
  std::vector<float> norms;        // squared; padded
};

// exp(-gamma |x - p|^2), a row for each x of `points` and a (padded) column for each p of `panels`.
Matrix rbf_kernel(const Matrix& points, const Panels& panels, float gamma);

float dot(std::span<const float> a, std::span<const float> b);

// x · p, a row for each x of `points` and a column for each p of `others`. For many of both.
Matrix dot_products(const Matrix& points, const Matrix& others);

// The two scans of a step of sequential minimal optimisation. A barrier is 0 where a coefficient is
// free to move that way, and infinite elsewhere.
struct Choice {
  std::size_t index = 0;
  float value = 0;
};

// Subtracts step * (raised - lowered) from the gradient, and finds its greatest value less barrier.
Choice advance_gradient(std::span<float> gradient, float step, const float* raised,
                        const float* lowered, const float* barrier);

// The coefficient whose lowering gains most beside the one with gradient `steepest` and kernel row
// `row`. The value returned is the widest gap between `steepest` and any such gradient.
Choice choose_partner(std::span<const float> gradient, float steepest, const float* row,
                      const float* barrier);

// Keeps the step between two identical points finite.
inline constexpr float kLeastCurvature = 1e-6F;

}  // namespace quadrat::labelling
