#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "methods/copies/pixels.h"
#include "quadrat/base/image.h"

namespace quadrat::copies {

// The steadiest values of a landmarks::Look, the same for a patch and its mirror image.
using Look = std::array<std::int8_t, 32>;
inline constexpr int kLookLength = 127;

inline int squared_distance(const Look& a, const Look& b) {
  int sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const auto difference = static_cast<std::int16_t>(a[i] - b[i]);
    sum += difference * difference;
  }
  return sum;
}

// Looks further apart than this, squared, are taken to show different things.
inline constexpr int kAlike = kLookLength * kLookLength * 3 / 10;

// A patch that can be found again in a copy.
struct Landmark {
  Affine frame;  // from the patch, which reaches from -1 to 1, to the picture
  Look look;
};

// A picture's landmarks. The first is the whole picture. A flat picture has none.
using Sketch = std::vector<Landmark>;

Sketch sketch_of(const Image& picture);

}  // namespace quadrat::copies
