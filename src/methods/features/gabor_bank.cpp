#include "methods/features/gabor_bank.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>
#include <numbers>
#include <optional>

namespace quadrat::features {
namespace {

using std::numbers::pi;

constexpr double kHighest = 0.4;  // cycles a pixel
constexpr double kLowest = 0.05;
constexpr double kReach = 2.8;  // deviations that a band covers, at least, around its centre

// A Gaussian in the frequency plane, in cycles a pixel.
struct Shape {
  double centre;
  double along;  // deviations
  double across;
};

// Manjunath and Ma's Eq. 4: neighbouring filters touch at half their peak.
Shape shape_of(int scale) {
  const double ratio = std::pow(kHighest / kLowest, 1.0 / (kScales - 1));
  const double centre = kHighest / std::pow(ratio, scale);
  const double half_peak = std::sqrt(2 * std::numbers::ln2);  // in deviations
  const double spread = (ratio - 1) / (ratio + 1);
  const double opening = std::tan(pi / (2 * kOrientations)) * std::sqrt(1 - spread * spread);
  return {centre, centre * spread / half_peak, centre * opening / half_peak};
}

Band make_band(const Shape& shape, double angle, int side, int band_side) {
  const double cos = std::cos(angle);
  const double sin = std::sin(angle);
  const auto first_bin = [&](double frequency) {
    const auto centre = static_cast<int>(std::lround((frequency + 0.5) * side));
    return std::clamp(centre - band_side / 2, 0, side - band_side);
  };
  Band band{first_bin(shape.centre * cos), first_bin(shape.centre * sin), Plane(band_side)};
  for (int row = 0; row < band_side; ++row) {
    for (int column = 0; column < band_side; ++column) {
      const double u = static_cast<double>(band.row + row) / side - 0.5;
      const double v = static_cast<double>(band.column + column) / side - 0.5;
      const double along = (u * cos + v * sin - shape.centre) / shape.along;
      const double across = (v * cos - u * sin) / shape.across;
      const double gain = std::exp(-(along * along + across * across) / 2);
      const double laplacian = 2 * std::cos(2 * pi * u) + 2 * std::cos(2 * pi * v) - 4;
      // Negligible gains are zero, or their products would be slow subnormal numbers.
      const bool passes = gain > 1e-7 && laplacian < 0;
      band.gains.row(row)[column] = passes ? static_cast<float>(gain / laplacian / side / side) : 0;
    }
  }
  return band;
}

GaborBank make_bank(int side) {
  GaborBank bank{Fft(side), {}};
  for (int scale = 0; scale < kScales; ++scale) {
    const Shape shape = shape_of(scale);
    const auto needed = static_cast<unsigned>(std::ceil(2 * kReach * shape.across * side));
    const int band_side = std::clamp(static_cast<int>(std::bit_ceil(needed)), 16, side);
    GaborScale& filters = bank.scales.emplace_back(GaborScale{Fft(band_side), {}});
    for (int i = 0; i < kOrientations; ++i) {
      filters.bands[i] = make_band(shape, pi * i / kOrientations, side, band_side);
    }
  }
  return bank;
}

}  // namespace

const GaborBank& GaborBank::of_side(int side) {
  struct Slot {
    std::once_flag made;
    std::optional<GaborBank> bank;
  };
  static std::array<Slot, 10> slots;
  Slot& slot = slots.at(std::countr_zero(static_cast<unsigned>(side)));
  std::call_once(slot.made, [&] { slot.bank = make_bank(side); });
  return *slot.bank;
}

}  // namespace quadrat::features
