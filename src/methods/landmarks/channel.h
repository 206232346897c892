#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "methods/landmarks/affine.h"
#include "quadrat/base/image.h"

namespace quadrat::landmarks {

// From a column and a row to the position of that pixel's centre.
inline Affine from_pixels(Size size) {
  return {1.0F / size.width, 0, 0.5F / size.width, 0, 1.0F / size.height, 0.5F / size.height};
}

// A map between two pictures, as one between their columns and rows.
inline Affine in_pixels(const Affine& map, Size from, Size to) {
  return from_pixels(to).inverse().after(map).after(from_pixels(from));
}

// One value for each pixel of a small picture.
struct Channel {
  explicit Channel(Size size) : size(size), values(size.area()) {}

  float* row(int y) { return &values[static_cast<std::size_t>(y) * size.width]; }
  const float* row(int y) const { return &values[static_cast<std::size_t>(y) * size.width]; }

  Point position(float x, float y) const {
    return {(x + 0.5F) / size.width, (y + 0.5F) / size.height};
  }

  // Whether a position lies at least `margin` pixels inside.
  bool holds(Point p, float margin) const {
    return std::min(p.x, 1 - p.x) * size.width >= margin &&
           std::min(p.y, 1 - p.y) * size.height >= margin;
  }

  // Bilinear; the border continues outwards. Needs two pixels each way.
  float at(Point p) const {
    const float x = std::clamp(p.x * size.width - 0.5F, 0.0F, size.width - 1.001F);
    const float y = std::clamp(p.y * size.height - 0.5F, 0.0F, size.height - 1.001F);
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const auto along = [&](const float* line) {
      return line[left] + (x - left) * (line[left + 1] - line[left]);
    };
    const float upper = along(row(top));
    return upper + (y - top) * (along(row(top + 1)) - upper);
  }

  Size size;
  std::vector<float> values;
};

// Weights of red, green and blue, as in JPEG.
using Mixture = std::array<float, 3>;
inline constexpr Mixture kLuma{0.299F, 0.587F, 0.114F};
inline constexpr Mixture kBlueness{-0.169F, -0.331F, 0.5F};
inline constexpr Mixture kRedness{0.5F, -0.419F, -0.081F};

Channel channel_of(const Image& image, const Mixture& mixture);

// Of the same shape, with about `area` pixels and at least two each way.
Channel resized(const Channel& channel, float area);

// The channel on another grid of pixels, from which `map` leads into it. A long Lanczos filter
// leaves all but the finest detail as sharp as it was.
Channel warped(const Channel& channel, const Affine& map, Size size);

// Reorders the values, of which there must be some.
float median(std::vector<float>& values);

// By a Gaussian.
Channel blurred(const Channel& channel, float sigma);

}  // namespace quadrat::landmarks
