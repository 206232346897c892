#pragma once

#include <array>

#include "methods/features/texture.h"

namespace quadrat::features {

// Coarse maps of where each Gabor filter responds, and the features made of them.
class Envelopes {
 public:
  Envelopes(const Canvas& canvas, const Texture& texture);

  // Whether a response comes in clumps, and whether it occurs where those of other orientations and
  // scales do, as at corners and along sharp edges. After Portilla and Simoncelli, "A parametric
  // texture model", IJCV 2000, but averaged over orientation, so that turning changes little.
  static constexpr int kStructureSize = 39;
  void append_structure(Values& out) const;

  // In which of 4 by 4 parts each orientation lies, after Oliva and Torralba, "Modeling the shape
  // of the scene", IJCV 2001. It is near zero for an even texture, and so stays out of the way
  // where position means nothing.
  static constexpr int kLayoutSize = 16 * kOrientations;
  void append_layout(Values& out) const;

 private:
  void append_clumping(Values& out) const;
  void append_correlations(Values& out) const;

  Plane coverage_;
  std::array<Plane, kFilters> maps_;
};

}  // namespace quadrat::features
