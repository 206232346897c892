#include "methods/features/colour.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/features/colour.cpp"
#include <hwy/foreach_target.h>

// Must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::features::HWY_NAMESPACE {
namespace {

constexpr int kHues = 12;
constexpr int kChromas = 4;  // the first is grey, and has no hue
constexpr int kBrightnesses = 8;
static_assert(1 + (kChromas - 1) * kHues + kBrightnesses == kColourHistogramSize);

constexpr float kRoundness = 0.866F;  // puts the six primaries equally far from grey

// A dome whose rim is a little above zero.
Plane centre_weights(const Canvas& canvas) {
  const int side = canvas.side();
  Values profile(side);
  for (int i = 0; i < side; ++i) {
    profile[i] = static_cast<float>(0.1 + std::sin(std::numbers::pi * (i + 0.5) / side));
  }
  Plane weights(side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; x += kLanes) {
      const Vector covered = canvas.coverage.empty() ? all(1) : load(canvas.coverage.row(y) + x);
      store(covered * all(profile[y]) * load(&profile[x]), weights.row(y) + x);
    }
  }
  return weights;
}

Vector hue_bin(Vector red_green, Vector yellow_blue) {
  const Vector angle = hn::Atan2(kFloats, yellow_blue, all(kRoundness) * red_green);
  return angle * all(kHues / (2 * std::numbers::pi_v<float>)) + all(kHues / 2.0F);
}

// Logarithmic, because most of the world, and nearly all of it from above, is close to grey.
Vector chroma_bin(Vector red_green, Vector yellow_blue) {
  return hn::Log(kFloats,
                 all(1) + length(all(kRoundness) * red_green, yellow_blue) * all(1.0F / 6));
}

Vector brightness_bin(Vector grey) { return grey * all(kBrightnesses / 256.0F) - all(0.5F); }

void colour_histogram(const Canvas& canvas, Values& out) {
  const Plane weights = centre_weights(canvas);
  const Plane chroma = mapped(chroma_bin, canvas.red_green, canvas.yellow_blue);
  const Plane hue = mapped(hue_bin, canvas.red_green, canvas.yellow_blue);
  Values shares = histogram({chroma, kChromas}, {hue, kHues + 1}, weights);
  out.push_back(std::sqrt(std::reduce(shares.begin(), shares.begin() + kHues + 1)));
  for (int ring = 1; ring < kChromas; ++ring) {
    const auto hues = std::span(shares).subspan(ring * (kHues + 1), kHues + 1);
    hues.front() += hues.back();  // the circle closes
    append_roots(hues.first(kHues), 1, out);
  }
  append_roots(histogram({mapped(brightness_bin, canvas.grey), kBrightnesses}, weights), 0.6F, out);
}

Vector compressed_chroma(Vector value) { return hn::Asinh(kFloats, value * all(1.0F / 8)); }
Vector scaled_grey(Vector value) { return value * all(1.0F / 32); }

void colour_percentiles(const Canvas& canvas, Values& out) {
  const auto append = [&](const Plane& channel) {
    append_percentiles(channel, canvas.coverage, out);
    out.push_back(std::log(moments(channel, canvas.coverage).deviation + 0.04F));
  };
  append(mapped(scaled_grey, canvas.grey));
  append(mapped(compressed_chroma, canvas.red_green));
  append(mapped(compressed_chroma, canvas.yellow_blue));
}

}  // namespace
}  // namespace quadrat::features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::features {

HWY_EXPORT(colour_histogram);
HWY_EXPORT(colour_percentiles);

void append_colour_histogram(const Canvas& canvas, Values& out) {
  HWY_DYNAMIC_DISPATCH(colour_histogram)(canvas, out);
}

void append_colour_percentiles(const Canvas& canvas, Values& out) {
  HWY_DYNAMIC_DISPATCH(colour_percentiles)(canvas, out);
}

}  // namespace quadrat::features
#endif
