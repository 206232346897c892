#pragma once

#include <optional>
#include <vector>

#include "quadrat/base/image.h"

namespace quadrat {

// Degrees in WGS 84.
struct Position {
  double longitude = 0;
  double latitude = 0;

  bool operator==(const Position&) const = default;
};

// A closed line: its last position repeats its first.
using Ring = std::vector<Position>;

// Degrees in WGS 84. Across the date line, west is greater than east.
struct Bounds {
  double west = 0;
  double south = 0;
  double east = 0;
  double north = 0;

  bool operator==(const Bounds&) const = default;
};

// Boxes that only touch count, so that a point on an edge is found.
bool intersects(const Bounds& a, const Bounds& b);

// Textures seen at scales further apart than this do not mean the same.
inline constexpr double kGroundSizeRatio = 3;

// Where a picture lies on Earth, in a form that needs no projection library to use.
struct Footprint {
  Bounds bounds;           // a single point for a photo's GPS position
  double ground_size = 0;  // metres a pixel; 0 if unknown

  // Longitude and latitude at `steps` + 1 by `steps` + 1 evenly spaced points from the picture's
  // top left corner to its bottom right, row by row; NaN off the Earth. Empty for a GPS position.
  int steps = 0;
  std::vector<double> lattice;

  // The bounds of part of a picture of the given size; none if a corner is off the Earth.
  std::optional<Bounds> bounds_of(const Region& region, Size picture) const;

  // The ground that it covers, anticlockwise: one ring, or two that meet at the date line. None for
  // a GPS position, or if its edge leaves the Earth.
  std::vector<Ring> outline_of(const Region& region, Size picture) const;
};

}  // namespace quadrat
