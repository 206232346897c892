#pragma once

#include <span>

#include "methods/landmarks/affine.h"

namespace quadrat::landmarks {

// Two patches that are taken to show the same thing, as their frames.
struct Match {
  Affine from;
  Affine to;

  Affine map() const { return to.after(from.inverse()); }
};

// How a plane moves from one view to another: an affine map, divided by a depth.
struct Homography {
  Affine numerator;
  float depth_x = 0;
  float depth_y = 0;
  float depth_0 = 1;

  // Not positive for a point on or beyond the horizon, which has no image.
  float depth(Point p) const { return depth_x * p.x + depth_y * p.y + depth_0; }

  Point operator()(Point p) const {
    const Point image = numerator(p);
    return {image.x / depth(p), image.y / depth(p)};
  }

  // The affine map that is nearest to this one around a point.
  Affine around(Point p) const;
};

enum class Freedom { affine, perspective };

// By least squares, from the middle of each patch and from its shape, so one match is enough.
Homography fit_homography(std::span<const Match> matches, Freedom freedom);

}  // namespace quadrat::landmarks
