#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "methods/copies/pixels.h"
#include "quadrat/base/image.h"

namespace quadrat::copies {

// The steadiest values of a landmarks::Look, the same for a patch and its mirror image.
using Look = std::array<std::int8_t, 32>;
inline constexpr int kLookLength = 127;

// A look in the form that processors multiply fastest.
using WideLook = std::array<std::int16_t, std::tuple_size_v<Look>>;

inline WideLook widened(const Look& look) {
  WideLook wide{};
  std::ranges::copy(look, wide.begin());
  return wide;
}

// Unrolled first, the loop would not be vectorised.
inline int dot(const WideLook& a, const WideLook& b) {
  int sum = 0;
#pragma GCC unroll 1
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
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
