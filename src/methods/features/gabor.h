#pragma once

#include <array>

#include "methods/features/plane.h"

namespace quadrat::features {

constexpr int kScales = 5;        // from 0.4 cycles a pixel down to 0.05
constexpr int kOrientations = 6;  // of the wave: from the x axis towards the y axis, 30° apart
constexpr int kFilters = kScales * kOrientations;

// Scale by scale, finest first. Each is a square of samples, 16 or more a side, spread evenly over
// the picture; those of one scale are equal in size.
using GaborMagnitudes = std::array<Plane, kFilters>;

// The bank of Manjunath and Ma, "Texture features for browsing and retrieval of image data", IEEE
// TPAMI 1996, with a gain of 1 at each filter's centre. A filter's spectrum is narrow, so only its
// band is transformed back, at reduced size.
//
// The bank sees the picture's periodic component (Moisan, "Periodic plus smooth image
// decomposition", JMIV 2011), which is rebuilt from the differences between neighbouring pixels.
// No difference is taken across the border or to a pixel without data, so neither looks like an
// edge. `grey` and `coverage` are as in a Canvas, up to 512 pixels a side.
GaborMagnitudes gabor_magnitudes(const Plane& grey, const Plane& coverage);

}  // namespace quadrat::features
