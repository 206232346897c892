#include "quadrat/features/plane.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <vector>

#include "quadrat/features/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "quadrat/features/plane.cpp"
#include <hwy/foreach_target.h>

#include "quadrat/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::features::HWY_NAMESPACE {
namespace {

Plane unpack(const Image& image, Region region, int channel) {
  const hn::Rebind<std::uint8_t, Floats> bytes;
  const hn::RebindToSigned<Floats> integers;
  Plane plane(region.size());
  for (int y = 0; y < region.height; ++y) {
    const std::size_t first = static_cast<std::size_t>(region.y + y) * image.size.width + region.x;
    const std::uint8_t* from = &image.rgb[3 * first];
    float* to = plane.row(y);
    int x = 0;
    for (; x + kLanes <= region.width; x += kLanes) {
      hn::Vec<decltype(bytes)> rgb[3];
      hn::LoadInterleaved3(bytes, from + 3 * x, rgb[0], rgb[1], rgb[2]);
      store(hn::ConvertTo(kFloats, hn::PromoteTo(integers, rgb[channel])), to + x);
    }
    for (; x < region.width; ++x) to[x] = from[3 * x + channel];
  }
  return plane;
}

// The mean of the rows from `first` on, under the weights `taps`.
void blend_rows(const Plane& plane, int first, std::span<const float> taps, float* to) {
  const int width = plane.width();
  float total = 0;
  for (const float tap : taps) total += tap;
  const Vector scale = all(1 / total);
  for (int x = 0; x < width; x += kLanes) {
    const float* from = plane.row(first) + x;
    Vector blend = all(0);
    for (const float tap : taps) {
      blend = hn::MulAdd(all(tap), hn::LoadN(kFloats, from, width - x), blend);
      from += width;
    }
    hn::StoreN(blend * scale, kFloats, to + x, width - x);
  }
}

// Resamples the columns and turns them into rows, so that doing it twice resizes a plane.
Plane resized_and_turned(const Plane& plane, int height) {
  const float step = static_cast<float>(plane.height()) / static_cast<float>(height);
  const float reach = std::max(step, 1.0F);
  Plane blended(Size{plane.width(), height});
  std::vector<float> taps;
  for (int y = 0; y < height; ++y) {
    const float centre = (static_cast<float>(y) + 0.5F) * step - 0.5F;
    const int first = std::max(static_cast<int>(std::floor(centre - reach)) + 1, 0);
    const int end = std::min(static_cast<int>(std::ceil(centre + reach)), plane.height());
    taps.clear();
    for (int i = first; i < end; ++i) {
      taps.push_back(reach - std::abs(static_cast<float>(i) - centre));
    }
    blend_rows(plane, first, taps, blended.row(y));
  }
  Plane turned(Size{height, plane.width()});
  transpose(blended, [&](int x) { return turned.row(x); });
  return turned;
}

Moments weighted_moments(const Plane& plane, const Plane& weights) {
  const float* values = plane.data();
  const std::size_t area = plane.area();
  const auto weight = [&](std::size_t i) HWY_ATTR {
    return weights.empty() ? all(1) : load(weights.data() + i);
  };
  Vector count = all(0);
  Vector total = all(0);
  for (std::size_t i = 0; i < area; i += kLanes) {
    count += weight(i);
    total += weight(i) * load(values + i);
  }
  if (sum(count) <= 0) return {};
  const float mean = sum(total) / sum(count);
  Vector squares = all(0);
  for (std::size_t i = 0; i < area; i += kLanes) {
    const Vector offset = load(values + i) - all(mean);
    squares += weight(i) * offset * offset;
  }
  return {mean, std::sqrt(sum(squares) / sum(count))};
}

}  // namespace
}  // namespace quadrat::features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::features {

HWY_EXPORT(unpack);
HWY_EXPORT(weighted_moments);
HWY_EXPORT(resized_and_turned);

Plane::Plane(Size size) : size_(size), values_(hwy::AllocateAligned<float>(size.area())) {
  if (!values_) throw std::bad_alloc();
}

Plane channel_of(const Image& image, Region region, int channel) {
  return HWY_DYNAMIC_DISPATCH(unpack)(image, region, channel);
}

Plane resized(const Plane& plane, Size size) {
  const auto pass = HWY_DYNAMIC_POINTER(resized_and_turned);
  return pass(pass(plane, size.height), size.width);
}

Moments moments(const Plane& plane, const Plane& weights) {
  return HWY_DYNAMIC_DISPATCH(weighted_moments)(plane, weights);
}

}  // namespace quadrat::features
#endif
