#pragma once

// Features of a canvas's derivatives. None changes when the picture is turned or mirrored.

#include <utility>

#include "methods/features/canvas.h"
#include "methods/features/derivatives.h"
#include "methods/features/statistics.h"

namespace quadrat::features {

// A canvas with the gradient of its brightness.
struct Level {
  explicit Level(Canvas pixels)
      : canvas(std::move(pixels)), gradient(gradient_of(canvas.grey, canvas.coverage)) {}

  Curvature curvature() const { return curvature_of(canvas.grey, gradient, canvas.coverage); }

  Canvas canvas;
  Gradient gradient;
};

// How steep the edges are: five percentiles, among 16 by 16 parts, of their logarithm.
constexpr int kContrastSize = 5;
void append_contrast(const Level& level, Values& out);

// Whether edges are parallel, at right angles or in no order, by the Fourier coefficients of their
// directions; then whether they are straight, by a histogram of the structure tensor's coherence.
constexpr int kLinesSize = 14;
void append_lines(const Level& level, Values& out);

// Spots, lines and saddles, bright or dark, faint or strong: a histogram of shape index by
// curvedness (Koenderink and van Doorn, "Surface shape and curvature scales", 1992).
constexpr int kShapesSize = 32;
void append_shapes(const Level& level, const Curvature& curvature, Values& out);

// What occurs with what: the correlations between colours, edges and curvatures, after Tuzel,
// Porikli and Meer, "Region covariance", ECCV 2006.
constexpr int kMixtureSize = 28;
void append_mixture(const Level& level, const Curvature& curvature, Values& out);

}  // namespace quadrat::features
