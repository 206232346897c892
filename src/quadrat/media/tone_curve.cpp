#include "quadrat/media/tone_curve.h"

#include <algorithm>
#include <cmath>

#include "quadrat/base/error.h"

namespace quadrat::media {
namespace {

using Knot = ToneCurve::Knot;

// Reflectance times 10,000, 11- and 12-bit counts, and Landsat's counts from 7,000 up.
constexpr Knot kColour[] = {{-2000, 4},   {0, 12},      {100, 26},   {300, 46},
                            {1000, 88},   {2000, 118},  {3500, 138}, {7000, 152},
                            {12000, 200}, {20000, 230}, {65535, 252}};

// The same, and elevations in metres, and hundredths of a kelvin.
constexpr Knot kGreyIntegers[] = {{-11000, 4},  {-100, 20},   {0, 28},      {100, 48},
                                  {300, 66},    {1000, 102},  {3000, 142},  {7000, 162},
                                  {12000, 190}, {27000, 208}, {32000, 234}, {65535, 250}};

// Decibels, indices from -1 to 1, reflectance, degrees Celsius, kelvins, elevations and counts.
constexpr Knot kGreyFloats[] = {{-11000, 4}, {-30, 12},   {-1, 32},    {0, 44},      {0.1, 68},
                                {0.4, 100},  {1, 120},    {10, 132},   {50, 150},    {260, 166},
                                {325, 204},  {1000, 216}, {3000, 232}, {10000, 244}, {65535, 252}};

// No sensor's counts are this small, so in colour such floats are reflectances from 0 to 1.
constexpr double kLargestFraction = 2;
constexpr double kReflectanceScale = 10'000;

}  // namespace

ToneCurve::ToneCurve(double black, double white)
    : name_(fmt::format("{} to {}", black, white)), knots_{{black, 0}, {white, 255}} {
  if (black > white) std::swap(knots_[0], knots_[1]);
}

ToneCurve::ToneCurve(std::string name, std::span<const Knot> knots, bool has_fractions)
    : name_(std::move(name)), knots_(knots.begin(), knots.end()), has_fractions_(has_fractions) {}

ToneCurve ToneCurve::standard(bool is_float, bool is_colour) {
  if (is_colour) return {"colour curve", kColour, is_float};
  if (is_float) return {"float curve", kGreyFloats, false};
  return {"integer curve", kGreyIntegers, false};
}

std::uint8_t ToneCurve::operator()(float value) const {
  if (std::isnan(value)) return 0;
  double x = value;
  if (has_fractions_ && std::abs(x) < kLargestFraction) x *= kReflectanceScale;
  x = std::clamp(x, knots_.front().value, knots_.back().value);
  // Counting needs no branches, and so beats a binary search among so few.
  const auto below =
      std::ranges::count_if(knots_, [&](const Knot& knot) { return knot.value < x; });
  const Knot& high = knots_[std::max<std::ptrdiff_t>(below, 1)];
  const Knot& low = *(&high - 1);
  const double along = (x - low.value) / (high.value - low.value);
  return static_cast<std::uint8_t>(std::lrint(low.grey + along * (high.grey - low.grey)));
}

}  // namespace quadrat::media
