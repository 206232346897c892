#include "worker/media/tone_curve.h"

#include <algorithm>
#include <cmath>

#include "quadrat/base/error.h"

namespace quadrat::media {
namespace {

using Knot = ToneCurve::Knot;

// Reflectance times 10,000, 11- and 12-bit counts, Landsat's counts from 7,000 up, and mosaics that
// use all 16 bits.
constexpr Knot kColourIntegers[] = {{-2000, 2},   {0, 10},      {100, 24},   {300, 42},
                                    {1000, 76},   {2000, 100},  {3500, 118}, {7000, 132},
                                    {12000, 168}, {20000, 192}, {65535, 255}};

// Reflectance from 0 to 1, with a little room for glint.
constexpr Knot kReflectance[] = {{-0.2, 2},  {0, 12},    {0.01, 28}, {0.03, 52}, {0.1, 96},
                                 {0.2, 132}, {0.4, 176}, {1, 245},   {2, 252},   {6.5535, 255}};

// Counts, elevations in metres, and hundredths of a kelvin.
constexpr Knot kGreyIntegers[] = {{-11000, 4},  {-100, 18},   {0, 26},      {100, 44},
                                  {300, 60},    {1000, 90},   {3000, 122},  {7000, 138},
                                  {12000, 164}, {27000, 188}, {32000, 214}, {65535, 252}};

// Decibels, indices from -1 to 1, reflectance, degrees Celsius, kelvins, elevations and counts.
constexpr Knot kGreyFloats[] = {{-11000, 4}, {-30, 12},   {-1, 32},    {0, 44},      {0.1, 68},
                                {0.4, 100},  {1, 120},    {10, 132},   {50, 150},    {260, 166},
                                {325, 204},  {1000, 216}, {3000, 232}, {10000, 244}, {65535, 252}};

// Indices from -1 to 1, and reflectance.
constexpr Knot kFractions[] = {{-1, 0},    {0, 26},  {0.01, 44}, {0.03, 60}, {0.1, 92},
                               {0.3, 144}, {1, 230}, {2, 240},   {10, 255}};

// Decibels, degrees Celsius, kelvins and elevations.
constexpr Knot kQuantities[] = {{-11000, 2}, {-100, 10}, {-30, 16},   {0, 44},     {50, 84},
                                {260, 112},  {325, 150}, {1300, 202}, {3000, 232}, {9000, 255}};

}  // namespace

ToneCurve::ToneCurve(double black, double white)
    : name_(fmt::format("{:.7g} to {:.7g}", black, white)), knots_{{black, 0}, {white, 255}} {
  if (black > white) std::swap(knots_[0], knots_[1]);
}

ToneCurve::ToneCurve(std::string name, std::span<const Knot> knots, double unit)
    : name_(std::move(name)), knots_(knots.begin(), knots.end()) {
  for (Knot& knot : knots_) knot.value *= unit;
}

ToneCurve ToneCurve::standard(Convention convention) {
  switch (convention) {
    case Convention::colour_integers:
      return {"integer curve", kColourIntegers};
    case Convention::reflectance:
      return {"reflectance curve", kReflectance};
    case Convention::counts:
      return {"curve of counts to 10,000", kReflectance, 10'000};
    case Convention::grey_integers:
      return {"integer curve", kGreyIntegers};
    case Convention::fractions:
      return {"curve of fractions", kFractions};
    case Convention::quantities:
      return {"curve of quantities", kQuantities};
    case Convention::grey_floats:
      break;
  }
  return {"float curve", kGreyFloats};
}

std::uint8_t ToneCurve::operator()(float value) const {
  if (std::isnan(value)) return 0;
  const double x = std::clamp<double>(value, knots_.front().value, knots_.back().value);
  // Counting needs no branches, and so beats a binary search among so few.
  const auto below =
      std::ranges::count_if(knots_, [&](const Knot& knot) { return knot.value < x; });
  const Knot& high = knots_[std::max<std::ptrdiff_t>(below, 1)];
  const Knot& low = *(&high - 1);
  const double along = (x - low.value) / (high.value - low.value);
  return static_cast<std::uint8_t>(std::lrint(low.grey + along * (high.grey - low.grey)));
}

}  // namespace quadrat::media
