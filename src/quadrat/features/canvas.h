#pragma once

#include "quadrat/base/image.h"
#include "quadrat/features/plane.h"

namespace quadrat::features {

// What the features are measured on: a square whose side is a power of two, 16 or more.
struct Canvas {
  // Stretches `region` of the image to the square.
  Canvas(const Image& image, Region region, int side);

  int side() const { return grey.width(); }

  // From 0 to 255; black where there is no data.
  Plane red;
  Plane green;
  Plane blue;
  Plane grey;

  // The share of each pixel that has data; empty if all of it has.
  Plane coverage;
};

}  // namespace quadrat::features
