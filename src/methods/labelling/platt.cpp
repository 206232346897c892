#include "methods/labelling/platt.h"

#include <algorithm>

namespace quadrat::labelling {

// Newton's method; steps are capped, since far from the optimum the curvature vanishes.
Sigmoid fit_sigmoid(std::span<const Outcome> outcomes, Sigmoid prior) {
  constexpr double kPrecision = 8;
  constexpr float kLeastSlope = 0.25F;
  Sigmoid fit = prior;
  for (int iteration = 0; iteration < 40; ++iteration) {
    double by_slope = kPrecision * (fit.slope - prior.slope);
    double by_offset = kPrecision * (fit.offset - prior.offset);
    double slope_slope = kPrecision;
    double slope_offset = 0;
    double offset_offset = kPrecision;
    for (const auto& [decision, positive] : outcomes) {
      const double p = fit(decision);
      const double error = positive ? p - 1 : p;
      const double variance = p * (1 - p);
      by_slope += error * decision;
      by_offset += error;
      slope_slope += variance * decision * decision;
      slope_offset += variance * decision;
      offset_offset += variance;
    }
    const double determinant = slope_slope * offset_offset - slope_offset * slope_offset;
    const double wanted = (slope_offset * by_offset - offset_offset * by_slope) / determinant;
    const double slope_step = std::max<double>(wanted, kLeastSlope - fit.slope);
    const double offset_step = -(by_offset + slope_offset * slope_step) / offset_offset;
    const double length = std::hypot(slope_step, offset_step);
    const double damping = 1 / (1 + length);
    fit.slope += static_cast<float>(damping * slope_step);
    fit.offset += static_cast<float>(damping * offset_step);
    if (length < 1e-3) break;
  }
  return fit;
}

}  // namespace quadrat::labelling
