#pragma once

#include <optional>

#include "methods/copies/exposure.h"
#include "methods/copies/pixels.h"

namespace quadrat::copies {

// Two pictures at one resolution, slightly blurred, and where the inner one lies in the outer.
struct Overlay {
  static constexpr float kMargin = 3.2F;  // pixels; nearer to a border, the blur saw other things

  // The inner picture gets about `area` pixels.
  Overlay(const Channel& full_inner, const Channel& full_outer, const Affine& map, float area);

  // Calls visit(x, y, the outer picture's value) for each pixel of the inner that both show.
  void for_each_shared(const auto& visit) const {
    const Affine to_outer = map.after(from_pixels(inner.size));
    const int margin = static_cast<int>(std::ceil(kMargin - 0.5F));
    const auto [width, height] = inner.size;
    for (int y = margin; y < height - margin; ++y) {
      for (int x = margin; x < width - margin; ++x) {
        const Point p = to_outer({static_cast<float>(x), static_cast<float>(y)});
        if (outer.holds(p, kMargin)) visit(x, y, outer.at(p));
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
