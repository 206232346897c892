#include "methods/features/canvas.h"

#include <algorithm>
#include <cstdint>
#include <functional>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/features/canvas.cpp"
#include <hwy/foreach_target.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::features::HWY_NAMESPACE {
namespace {

// Converts kLanes pixels, of which the first `count` are stored from `at` on.
HWY_INLINE void convert(const std::uint8_t* rgb, int count, Canvas& canvas, std::size_t at) {
  const hn::Rebind<std::uint8_t, Floats> bytes;
  const auto widen = [](auto values) HWY_ATTR {
    return hn::ConvertTo(kFloats, hn::PromoteTo(hn::RebindToSigned<Floats>(), values));
  };
  hn::Vec<decltype(bytes)> channels[3];
  hn::LoadInterleaved3(bytes, rgb, channels[0], channels[1], channels[2]);
  const Vector red = widen(channels[0]);
  const Vector green = widen(channels[1]);
  const Vector blue = widen(channels[2]);
  const Vector grey = all(0.299F) * red + all(0.587F) * green + all(0.114F) * blue;
  store_first(count, grey, canvas.grey.data() + at);
  store_first(count, red - green, canvas.red_green.data() + at);
  store_first(count, all(0.5F) * (red + green) - blue, canvas.yellow_blue.data() + at);
}

Canvas opponent_colours(const Image& image, Region region) {
  Canvas canvas{Plane(region.size()), Plane(region.size()), Plane(region.size()), {}};
  for (std::ptrdiff_t y = 0; y < region.height; ++y) {
    const std::uint8_t* rgb = &image.rgb[3 * ((region.y + y) * image.size.width + region.x)];
    int x = 0;
    for (; x + kLanes <= region.width; x += kLanes) {
      convert(rgb + 3 * x, kLanes, canvas, y * region.width + x);
    }
    if (x < region.width) {
      std::uint8_t rest[3 * kLanes] = {};
      std::copy(rgb + 3 * x, rgb + 3 * region.width, rest);
      convert(rest, region.width - x, canvas, y * region.width + x);
    }
  }
  return canvas;
}

}  // namespace
}  // namespace quadrat::features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::features {
namespace {

HWY_EXPORT(opponent_colours);

// 1 where there is data and 0 elsewhere; empty if there is data everywhere.
Plane mask_of(const Image& image, Region region) {
  if (image.valid.empty()) return {};
  const auto valid = [&](int y) {
    const std::size_t first = static_cast<std::size_t>(region.y + y) * image.size.width + region.x;
    return std::span(image.valid).subspan(first, region.width);
  };
  int y = 0;
  while (y < region.height && std::ranges::count(valid(y), 0) == 0) ++y;
  if (y == region.height) return {};

  Plane mask(region.size());
  for (y = 0; y < region.height; ++y) {
    std::ranges::transform(valid(y), mask.row(y), [](auto value) { return value != 0; });
  }
  return mask;
}

void multiply(const Plane& a, const Plane& b, Plane& product) {
  std::ranges::transform(a.values(), b.values(), product.data(), std::multiplies());
}

}  // namespace

Canvas make_canvas(const Image& image, Region region, int side) {
  Canvas canvas = HWY_DYNAMIC_DISPATCH(opponent_colours)(image, region);
  canvas.coverage = mask_of(image, region);
  if (region.size() != Size{side, side}) return resized(canvas, side);
  if (!canvas.coverage.empty()) {
    for (Plane* plane : {&canvas.grey, &canvas.red_green, &canvas.yellow_blue}) {
      multiply(*plane, canvas.coverage, *plane);
    }
  }
  return canvas;
}

Canvas resized(const Canvas& canvas, int side) {
  return {
      pooled(canvas.grey, canvas.coverage, side), pooled(canvas.red_green, canvas.coverage, side),
      pooled(canvas.yellow_blue, canvas.coverage, side), pooled_coverage(canvas.coverage, side)};
}

Plane pooled(const Plane& plane, const Plane& coverage, int side) {
  if (coverage.empty()) return resized(plane, side);
  Plane covered(plane.size());
  multiply(plane, coverage, covered);
  Plane mean = resized(covered, side);
  std::ranges::transform(mean.values(), resized(coverage, side).values(), mean.data(),
                         [](float total, float share) { return total / std::max(share, 1e-12F); });
  return mean;
}

Plane pooled_coverage(const Plane& coverage, int side) {
  return coverage.empty() ? Plane() : resized(coverage, side);
}

}  // namespace quadrat::features
#endif
