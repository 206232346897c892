#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <span>

#include "quadrat/base/image.h"

namespace quadrat::features {

// One channel as floats, row by row without padding. New values are uninitialised.
class Plane {
 public:
  Plane() = default;
  explicit Plane(Size size);
  explicit Plane(int side) : Plane(Size{side, side}) {}

  Size size() const { return size_; }
  int width() const { return size_.width; }
  int height() const { return size_.height; }
  std::size_t area() const { return size_.area(); }
  bool empty() const { return area() == 0; }

  float* data() { return values_.get(); }
  const float* data() const { return values_.get(); }
  float* row(int y) { return data() + static_cast<std::ptrdiff_t>(y) * width(); }
  const float* row(int y) const { return data() + static_cast<std::ptrdiff_t>(y) * width(); }
  std::span<float> values() { return {data(), area()}; }
  std::span<const float> values() const { return {data(), area()}; }

 private:
  Size size_;
  hwy::AlignedFreeUniquePtr<float[]> values_;
};

// Stretches to a square by a triangle filter, widened when shrinking so that little aliases.
Plane resized(const Plane& plane, int side);

}  // namespace quadrat::features
