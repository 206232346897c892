#pragma once

#include <optional>

#include "methods/copies/exposure.h"
#include "methods/copies/pixels.h"

namespace quadrat::copies {

// Two pictures at one resolution, slightly blurred, and where the inner one lies in the outer.
struct Overlay {
  static constexpr float kMargin = 3.2F;  // pixels; nearer to a border, the blur saw other things
  static constexpr int kWholeMargin = 3;  // the columns and rows whose centres lie in it

  // The inner picture gets about `area` pixels.
  Overlay(const Channel& full_inner, const Channel& full_outer, const Affine& map, float area);

  // The outer picture's value at each pixel of the inner; NaN where they do not both show it.
  Channel laid() const;

  // Calls visit(x, y, the outer picture's value) for each pixel of the inner that both show.
  void for_each_shared(const auto& visit) const {
    const Channel levels = laid();
    for (int y = kWholeMargin; y < inner.size.height - kWholeMargin; ++y) {
      for (int x = kWholeMargin; x < inner.size.width - kWholeMargin; ++x) {
        if (const float level = levels.row(y)[x]; !std::isnan(level)) visit(x, y, level);
      }
    }
  }

  // Refines the map by the method of Lucas and Kanade, "An Iterative Image Registration Technique",
  // IJCAI 1981. False if the pictures drift apart.
  bool settle();

  // What the outer picture's levels are in the inner.
  ToneTable tones() const;

  Channel inner;
  Channel outer;
  Affine map;
};

}  // namespace quadrat::copies
