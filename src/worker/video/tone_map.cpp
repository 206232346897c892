// swscale can do this too, but first spends most of a second on a lookup table, for every clip.

#include "worker/video/tone_map.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace quadrat::video {
namespace {

constexpr double kWhite = 203;     // cd/m²; light is counted in multiples of this
constexpr double kHlgPeak = 1000;  // cd/m², of the display that HLG is rendered for
constexpr double kGamma = 2.4;     // of an SDR display (ITU-R BT.1886)
constexpr float kKnee = 0.6F;      // light below this is left as it is

// A function on [0, 1], sampled.
class Curve {
 public:
  template <class Function>
  explicit Curve(Function function) {
    for (int i = 0; i <= kSteps; ++i) values_[i] = function(static_cast<double>(i) / kSteps);
  }
  float operator()(float x) const {
    return values_[static_cast<int>(std::clamp(x, 0.0F, 1.0F) * kSteps)];
  }

 private:
  static constexpr int kSteps = 4096;
  std::array<float, kSteps + 1> values_{};
};

// The two transfer functions of ITU-R BT.2100.
double pq_to_light(double signal) {
  const double power = std::pow(signal, 1 / 78.84375);
  const double ratio = std::max(power - 0.8359375, 0.0) / (18.8515625 - 18.6875 * power);
  return 10000 / kWhite * std::pow(ratio, 1 / 0.1593017578125);
}

double hlg_to_scene(double signal) {
  if (signal <= 0.5) return signal * signal / 3;
  return (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

using Rgb = std::array<float, 3>;

Rgb to_bt709(const Rgb& light) {
  const auto [r, g, b] = light;
  return {1.6605F * r - 0.5876F * g - 0.0728F * b, -0.1246F * r + 1.1329F * g - 0.0083F * b,
          -0.0182F * r - 0.1006F * g + 1.1187F * b};
}

// The factor that brings a colour below white; the same for all channels, which keeps its hue.
float highlight_gain(const Rgb& light) {
  const float brightest = std::ranges::max(light);
  if (brightest <= kKnee) return 1;
  const float excess = brightest - kKnee;
  return (kKnee + excess / (1 + excess / (1 - kKnee))) / brightest;
}

}  // namespace

void tone_map(HdrTransfer transfer, std::span<const std::uint16_t> hdr,
              std::span<std::uint8_t> sdr) {
  static const Curve pq(pq_to_light);
  static const Curve hlg(hlg_to_scene);
  // These two take a square root, for finer steps in the shadows.
  static const Curve hlg_gain([](double root) { return kHlgPeak / kWhite * std::pow(root, 0.4); });
  static const Curve encode(
      [](double root) { return std::round(255 * std::pow(root, 2 / kGamma)); });

  const Curve& decode = transfer == HdrTransfer::pq ? pq : hlg;
  for (std::size_t at = 0; at < hdr.size(); at += 3) {
    Rgb light{};
    for (int c = 0; c < 3; ++c) light[c] = decode(hdr[at + c] / 65535.0F);
    if (transfer == HdrTransfer::hlg) {
      const float luminance = 0.2627F * light[0] + 0.678F * light[1] + 0.0593F * light[2];
      const float gain = hlg_gain(std::sqrt(luminance));
      for (float& channel : light) channel *= gain;
    }
    light = to_bt709(light);
    const float gain = highlight_gain(light);
    for (int c = 0; c < 3; ++c) {
      sdr[at + c] = static_cast<std::uint8_t>(encode(std::sqrt(std::max(light[c] * gain, 0.0F))));
    }
  }
}

}  // namespace quadrat::video
