#pragma once

#include "methods/features/plane.h"
#include "quadrat/base/image.h"

namespace quadrat::features {

constexpr int kSmallestCanvas = 16;

// What the features are measured on: a square whose side is a power of two, in opponent colours.
// Values are in grey levels, and zero where there is no data.
struct Canvas {
  int side() const { return grey.width(); }

  Plane grey;
  Plane red_green;
  Plane yellow_blue;
  Plane coverage;  // the share of each pixel that has data; empty if all of it has
};

// Stretches part of a picture to the square.
Canvas make_canvas(const Image& image, Region region, int side);

Canvas resized(const Canvas& canvas, int side);

// Like resized(plane, …), but averages only what `coverage` covers.
Plane pooled(const Plane& plane, const Plane& coverage, int side);

// The coverage that goes with a pooled plane.
Plane pooled_coverage(const Plane& coverage, int side);

}  // namespace quadrat::features
