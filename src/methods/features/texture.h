#pragma once

#include <array>

#include "methods/features/canvas.h"
#include "methods/features/gabor.h"
#include "methods/features/statistics.h"

namespace quadrat::features {

// The Gabor responses of a canvas, and the features made of their moments.
class Texture {
 public:
  explicit Texture(const Canvas& canvas);

  const Plane& magnitudes(int filter) const { return magnitudes_[filter]; }
  const Plane& coverage(int filter) const { return coverage_[filter / kOrientations]; }
  const Moments& moments(int filter) const { return moments_[filter]; }

  // kFilters logarithms each, of the moment divided by `illumination`.
  void append_means(float illumination, Values& out) const;
  void append_deviations(float illumination, Values& out) const;

  // For each scale, whatever its direction: its strength, how uneven that is over the canvas, and
  // how much the means and the deviations differ between orientations.
  static constexpr int kGrainSize = 4 * kScales;
  void append_grain(Values& out) const;

 private:
  GaborMagnitudes magnitudes_;
  std::array<Plane, kScales> coverage_;
  std::array<Moments, kFilters> moments_;
};

}  // namespace quadrat::features
