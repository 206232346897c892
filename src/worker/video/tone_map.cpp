// swscale can do this too, but first spends most of a second on a lookup table, for every clip.

#include "worker/video/tone_map.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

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

double srgb_to_light(double signal) {
  return signal <= 0.04045 ? signal / 12.92 : std::pow((signal + 0.055) / 1.055, 2.4);
}

double light_to_srgb(double light) {
  return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

const Curve& decoding_of(AVColorTransferCharacteristic transfer) {
  static const Curve pq(pq_to_light);
  static const Curve hlg(hlg_to_scene);
  static const Curve srgb(srgb_to_light);
  static const Curve linear([](double signal) { return signal; });
  static const Curve gamma([](double signal) { return std::pow(signal, kGamma); });
  switch (transfer) {
    case AVCOL_TRC_SMPTE2084:
      return pq;
    case AVCOL_TRC_ARIB_STD_B67:
      return hlg;
    case AVCOL_TRC_IEC61966_2_1:
      return srgb;
    case AVCOL_TRC_LINEAR:
      return linear;
    default:
      return gamma;
  }
}

// Takes the square root of light, for finer steps in the shadows.
const Curve& encoding_of(AVColorTransferCharacteristic transfer) {
  static const Curve srgb([](double root) { return std::round(255 * light_to_srgb(root * root)); });
  static const Curve gamma(
      [](double root) { return std::round(255 * std::pow(root, 2 / kGamma)); });
  return transfer == AVCOL_TRC_IEC61966_2_1 ? srgb : gamma;
}

using Rgb = std::array<float, 3>;
using Matrix = std::array<Rgb, 3>;

Rgb times(const Matrix& matrix, const Rgb& vector) {
  Rgb product{};
  for (int i = 0; i < 3; ++i) {
    product[i] = matrix[i][0] * vector[0] + matrix[i][1] * vector[1] + matrix[i][2] * vector[2];
  }
  return product;
}

Matrix inverse(const Matrix& m) {
  const auto cofactor = [&](int i, int j) {
    return m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
           m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
  };
  const float determinant =
      m[0][0] * cofactor(0, 0) + m[0][1] * cofactor(0, 1) + m[0][2] * cofactor(0, 2);
  Matrix result{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) result[i][j] = cofactor(j, i) / determinant;
  }
  return result;
}

Rgb xyz_of(const AVCIExy& colour) {
  const auto x = static_cast<float>(av_q2d(colour.x));
  const auto y = static_cast<float>(av_q2d(colour.y));
  return {x, y, 1 - x - y};
}

// From linear RGB to X, Y and Z as fractions of those of white, so that white stays white.
Matrix to_xyz(AVColorPrimaries primaries) {
  const AVColorPrimariesDesc& gamut = *av_csp_primaries_desc_from_id(primaries);
  const Rgb white = xyz_of(gamut.wp);
  const Matrix corners{xyz_of(gamut.prim.r), xyz_of(gamut.prim.g), xyz_of(gamut.prim.b)};
  Matrix matrix{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) matrix[i][j] = corners[j][i] / white[i];
  }
  const Rgb strengths = times(inverse(matrix), {1, 1, 1});
  for (Rgb& row : matrix) std::ranges::transform(row, strengths, row.begin(), std::multiplies());
  return matrix;
}

// Those of standard definition are so near that converters relabel them without a change.
bool is_like_bt709(AVColorPrimaries primaries) {
  return primaries == AVCOL_PRI_BT709 || primaries == AVCOL_PRI_BT470BG ||
         primaries == AVCOL_PRI_SMPTE170M || primaries == AVCOL_PRI_SMPTE240M;
}

// The factor that brings a colour below white; the same for all channels, which keeps its hue.
float highlight_gain(const Rgb& light) {
  const float brightest = std::ranges::max(light);
  if (brightest <= kKnee) return 1;
  const float excess = brightest - kKnee;
  return (kKnee + excess / (1 + excess / (1 - kKnee))) / brightest;
}

}  // namespace

bool is_hdr(AVColorTransferCharacteristic transfer) {
  return transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
}

ToneMap::ToneMap(AVColorPrimaries primaries, AVColorTransferCharacteristic transfer)
    : transfer_(transfer),
      changes_colours_(!is_like_bt709(primaries) || is_hdr(transfer) ||
                       transfer == AVCOL_TRC_LINEAR) {
  if (is_like_bt709(primaries)) return;
  const Matrix from = to_xyz(primaries);
  const Matrix to = inverse(to_xyz(AVCOL_PRI_BT709));
  for (int j = 0; j < 3; ++j) {
    const Rgb column = times(to, {from[0][j], from[1][j], from[2][j]});
    for (int i = 0; i < 3; ++i) to_bt709_[i][j] = column[i];
  }
}

void ToneMap::apply(std::span<const std::uint16_t> deep, std::span<std::uint8_t> shown) const {
  static const Curve hlg_gain([](double root) { return kHlgPeak / kWhite * std::pow(root, 0.4); });
  const Curve& decode = decoding_of(transfer_);
  const Curve& encode = encoding_of(transfer_);
  const AVColorTransferCharacteristic transfer = transfer_;  // copies, which `shown` cannot alias
  const Matrix to_bt709 = to_bt709_;
  for (std::size_t at = 0; at < deep.size(); at += 3) {
    Rgb light{};
    for (int c = 0; c < 3; ++c) light[c] = decode(deep[at + c] / 65535.0F);
    if (transfer == AVCOL_TRC_ARIB_STD_B67) {
      const float luminance = 0.2627F * light[0] + 0.678F * light[1] + 0.0593F * light[2];
      const float gain = hlg_gain(std::sqrt(luminance));
      for (float& channel : light) channel *= gain;
    }
    light = times(to_bt709, light);
    const float gain = is_hdr(transfer) ? highlight_gain(light) : 1;
    for (int c = 0; c < 3; ++c) {
      shown[at + c] = static_cast<std::uint8_t>(encode(std::sqrt(std::max(light[c] * gain, 0.0F))));
    }
  }
}

}  // namespace quadrat::video
