#pragma once

// Comparing two glimpses of which one has moved as a whole. For glimpse.cpp.

#include <algorithm>

#include "worker/video/glimpse.h"

namespace quadrat::video {

struct Shift {
  int dx = 0;
  int dy = 0;
};

// A plane, read at a shift.
struct Moved {
  const Glimpse::Edges& edges;
  Shift by;
};

// A part of a glimpse; at first all of it.
struct Window {
  int left = 0;
  int top = 0;
  int right = Glimpse::kWidth;
  int bottom = Glimpse::kHeight;

  int area() const { return std::max(0, right - left) * std::max(0, bottom - top); }

  // As much of it as is still within a glimpse after the shift.
  Window seen_at(Shift by) const;

  // Over the window, which both must cover.
  double dot(const Moved& a, const Moved& b) const;
  double correlation(const Moved& a, const Moved& b) const;
};

struct Alignment {
  Shift shift;
  double correlation = 0;  // of the parts that overlap; about 0.2 for unrelated pictures
};

// Where the pattern `a` is found in `b`, up to 0.6 of the width and a third of the height away.
Alignment align(const Glimpse::Plane& a, const Glimpse::Plane& b);

}  // namespace quadrat::video
