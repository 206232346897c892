#pragma once

// Unless they are said to be pixels, positions are shares of a picture's width and height, so they
// hold at every size.

#include <cmath>

namespace quadrat::landmarks {

struct Point {
  float x = 0;
  float y = 0;

  bool operator==(const Point&) const = default;
};

inline float distance(Point a, Point b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

// (x, y) to (xx x + xy y + x0, yx x + yy y + y0).
struct Affine {
  float xx = 1;
  float xy = 0;
  float x0 = 0;
  float yx = 0;
  float yy = 1;
  float y0 = 0;

  Point origin() const { return {x0, y0}; }
  float area() const { return std::abs(xx * yy - xy * yx); }  // of the unit square's image

  Point operator()(Point p) const { return {xx * p.x + xy * p.y + x0, yx * p.x + yy * p.y + y0}; }

  // `first`, then this.
  Affine after(const Affine& first) const {
    const Point moved = (*this)(first.origin());
    return {xx * first.xx + xy * first.yx, xx * first.xy + xy * first.yy, moved.x,
            yx * first.xx + yy * first.yx, yx * first.xy + yy * first.yy, moved.y};
  }

  Affine inverse() const {
    const float d = xx * yy - xy * yx;
    return {yy / d, -xy / d, (xy * y0 - yy * x0) / d, -yx / d, xx / d, (yx * x0 - xx * y0) / d};
  }
};

}  // namespace quadrat::landmarks
