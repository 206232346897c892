#include <cmath>
#include <numeric>

#include "base/simd_targets.h"
#include "methods/landmarks/channel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/landmarks/blur.cpp"
#include <hwy/foreach_target.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::landmarks::HWY_NAMESPACE {
namespace {

using namespace features::HWY_NAMESPACE;

// Weighs the lines at each distance before and after the middle one by the tap of that distance.
void convolve(std::span<const float> taps, const float* const* middle, int width, float* to) {
  const int reach = static_cast<int>(taps.size());
  const auto blend = [&](const auto& read) HWY_ATTR {
    Vector total = all(taps[0]) * read(middle[0]);
    for (int i = 1; i < reach; ++i) {
      total = hn::MulAdd(all(taps[i]), read(middle[-i]) + read(middle[i]), total);
    }
    return total;
  };
  int x = 0;
  for (; x + 4 * kLanes <= width; x += 4 * kLanes) {
    Vector totals[4];
    for (int k = 0; k < 4; ++k) totals[k] = all(taps[0]) * load(middle[0] + x + k * kLanes);
    for (int i = 1; i < reach; ++i) {
      for (int k = 0; k < 4; ++k) {
        const int at = x + k * kLanes;
        totals[k] =
            hn::MulAdd(all(taps[i]), load(middle[-i] + at) + load(middle[i] + at), totals[k]);
      }
    }
    for (int k = 0; k < 4; ++k) store(totals[k], to + x + k * kLanes);
  }
  for (; x < width; x += kLanes) {
    const int count = std::min(kLanes, width - x);
    const auto read = [&](const float* line)
                          HWY_ATTR { return hn::LoadN(kFloats, line + x, count); };
    store_first(count, blend(read), to + x);
  }
}

}  // namespace
}  // namespace quadrat::landmarks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::landmarks {
namespace {

HWY_EXPORT(convolve);

// From the middle outwards.
std::vector<float> gaussian(float sigma, int radius) {
  std::vector<float> taps;
  for (int i = 0; i <= radius; ++i) taps.push_back(std::exp(-0.5F * i * i / (sigma * sigma)));
  const float sum = 2 * std::reduce(taps.begin(), taps.end()) - taps[0];
  for (float& tap : taps) tap /= sum;
  return taps;
}

}  // namespace

Channel blurred(const Channel& channel, float sigma) {
  const auto [width, height] = channel.size;
  const int radius = static_cast<int>(std::ceil(3 * sigma));
  const std::vector<float> taps = gaussian(sigma, radius);
  std::vector<float> padded(width + 2 * radius);
  std::vector<const float*> rows;
  for (int y = -radius; y < height + radius; ++y) {
    rows.push_back(channel.row(std::clamp(y, 0, height - 1)));
  }
  std::vector<const float*> shifts(2 * radius + 1);
  std::iota(shifts.begin(), shifts.end(), padded.data());

  Channel result(channel.size);
  for (int y = 0; y < height; ++y) {
    HWY_DYNAMIC_DISPATCH(convolve)(taps, &rows[y + radius], width, &padded[radius]);
    std::fill_n(padded.begin(), radius, padded[radius]);
    std::fill_n(padded.rbegin(), radius, padded[radius + width - 1]);
    HWY_DYNAMIC_DISPATCH(convolve)(taps, &shifts[radius], width, result.row(y));
  }
  return result;
}

}  // namespace quadrat::landmarks
#endif
