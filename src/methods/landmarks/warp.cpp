#include <numbers>
#include <numeric>
#include <span>
#include <utility>

#include "base/simd_targets.h"
#include "methods/landmarks/channel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/landmarks/warp.cpp"
#include <hwy/foreach_target.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::landmarks::HWY_NAMESPACE {
namespace {

using namespace features::HWY_NAMESPACE;

constexpr int kLobes = 5;
constexpr int kStepsALobe = 1024;

std::vector<float> tabulated_kernel() {
  std::vector<float> kernel{1};
  for (int step = 1; step <= kLobes * kStepsALobe; ++step) {
    const double x = std::numbers::pi * step / kStepsALobe;
    kernel.push_back(static_cast<float>(kLobes * std::sin(x) * std::sin(x / kLobes) / (x * x)));
  }
  return kernel;
}

// The weights of the pixels around a position along one axis, for each fraction of a pixel.
class LanczosTaps {
 public:
  // `spacing` is the distance between the positions that will be asked for.
  explicit LanczosTaps(float spacing) {
    static const std::vector<float> kKernel = tabulated_kernel();
    const float width = spacing < 1.001F ? 1 : spacing;
    reach = static_cast<int>(std::ceil(kLobes * width));
    stride = (2 * reach + kLanes - 1) / kLanes * kLanes;
    weights_.resize(static_cast<std::size_t>(kPhases) * stride);
    for (int phase = 0; phase < kPhases; ++phase) {
      const auto taps = std::span(weights_).subspan(phase * stride, 2 * reach);
      const float centre = reach - 1 + static_cast<float>(phase) / kPhases;
      for (int i = 0; i < 2 * reach; ++i) {
        const auto step = static_cast<int>(std::abs(i - centre) * (kStepsALobe / width));
        if (step < kLobes * kStepsALobe) taps[i] = kKernel[step];
      }
      const float factor = 1 / std::reduce(taps.begin(), taps.end());
      for (float& tap : taps) tap *= factor;
    }
  }

  // The first pixel that counts, on an axis with `reach` more before it, and the weights from
  // there.
  std::pair<int, const float*> around(float position, int length) const {
    const auto phases =
        static_cast<int>((std::clamp(position, 0.0F, length - 1.0F) + 0.5F / kPhases) * kPhases);
    return {phases / kPhases + 1, &weights_[phases % kPhases * stride]};
  }

  int reach = 0;   // twice as many pixels count
  int stride = 0;  // that number, up to whole vectors; the further weights are zero

 private:
  static constexpr int kPhases = 128;
  std::vector<float> weights_;
};

// The borders continue outwards.
Channel padded(const Channel& channel, int left, int top, Size size) {
  const auto [width, height] = channel.size;
  Channel result(size);
  for (int y = 0; y < size.height; ++y) {
    const float* from = channel.row(std::clamp(y - top, 0, height - 1));
    float* end = std::copy_n(from, width, std::fill_n(result.row(y), left, from[0]));
    std::fill(end, result.row(y) + size.width, from[width - 1]);
  }
  return result;
}

void warp(const Channel& channel, const Affine& to_source, Channel& result) {
  const LanczosTaps across(std::hypot(to_source.xx, to_source.xy));
  const LanczosTaps down(std::hypot(to_source.yx, to_source.yy));
  const auto [width, height] = channel.size;
  const Channel source =
      padded(channel, across.reach, down.reach, {width + across.stride, height + 2 * down.reach});
  for (int y = 0; y < result.size.height; ++y) {
    for (int x = 0; x < result.size.width; ++x) {
      const Point at = to_source({static_cast<float>(x), static_cast<float>(y)});
      const auto [left, of_columns] = across.around(at.x, width);
      const auto [top, of_rows] = down.around(at.y, height);
      Vector sums = all(0);
      for (int i = 0; i < across.stride; i += kLanes) {
        Vector columns = all(0);
        for (int row = 0; row < 2 * down.reach; ++row) {
          columns = hn::MulAdd(all(of_rows[row]), load(source.row(top + row) + left + i), columns);
        }
        sums = hn::MulAdd(load(of_columns + i), columns, sums);
      }
      result.row(y)[x] = sum(sums);
    }
  }
}

}  // namespace
}  // namespace quadrat::landmarks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::landmarks {

HWY_EXPORT(warp);

Channel warped(const Channel& channel, const Affine& map, Size size) {
  Channel result(size);
  HWY_DYNAMIC_DISPATCH(warp)(channel, in_pixels(map, size, channel.size), result);
  return result;
}

}  // namespace quadrat::landmarks
#endif
