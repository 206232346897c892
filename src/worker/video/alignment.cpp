#include "worker/video/alignment.h"

#include <cmath>
#include <cstdlib>
#include <numeric>

namespace quadrat::video {
namespace {

constexpr int kWidth = Glimpse::kWidth;
constexpr int kHeight = Glimpse::kHeight;
constexpr int kFarX = 38;
constexpr int kFarY = 14;
using Edges = Glimpse::Edges;

Edges centred(const Glimpse::Plane& pattern) {
  Edges edges{};
  std::ranges::transform(pattern, edges.begin(), [](int value) { return value - Glimpse::kFlat; });
  return edges;
}

// Tries every shift, on the even rows of `a`. With those end to end, and `b` shifted sideways and
// sorted into even and odd rows, each try is one dot product.
Shift best_shift(const Edges& a, const Edges& b) {
  constexpr int kRows = kHeight / 2;
  Edges even{};
  for (int row = 0; row < kRows; ++row)
    std::copy_n(&a[2 * row * kWidth], kWidth, &even[row * kWidth]);
  Shift best;
  double best_evidence = 0;
  for (int dx = -kFarX; dx <= kFarX; ++dx) {
    const int width = kWidth - std::abs(dx);
    Edges shifted{};
    for (int y = 0; y < kHeight; ++y) {
      std::copy_n(&b[y * kWidth + std::max(dx, 0)], width,
                  &shifted[(y % 2 * kRows + y / 2) * kWidth + std::max(-dx, 0)]);
    }
    for (int dy = -kFarY; dy <= kFarY; ++dy) {
      const int parity = std::abs(dy) % 2;
      const int down = (dy - parity) / 2;
      const int rows = kRows - std::abs(down);
      const std::int16_t* first = &even[std::max(-down, 0) * kWidth];
      const int sum = std::inner_product(
          first, first + rows * kWidth, &shifted[(parity * kRows + std::max(down, 0)) * kWidth], 0);
      // Chance agreement grows as the root of the area.
      if (const double evidence = sum / std::sqrt(width * rows); evidence > best_evidence) {
        best_evidence = evidence;
        best = {dx, dy};
      }
    }
  }
  return best;
}

}  // namespace

Window Window::seen_at(Shift by) const {
  return {std::max(left, -by.dx), std::max(top, -by.dy), std::min(right, kWidth - by.dx),
          std::min(bottom, kHeight - by.dy)};
}

double Window::dot(const Moved& a, const Moved& b) const {
  double sum = 0;
  for (int y = top; y < bottom && left < right; ++y) {
    const auto row = [&](const Moved& of) {
      return &of.edges[(y + of.by.dy) * kWidth + left + of.by.dx];
    };
    sum += std::inner_product(row(a), row(a) + (right - left), row(b), 0);
  }
  return sum;
}

double Window::correlation(const Moved& a, const Moved& b) const {
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b) + 1);
}

Alignment align(const Glimpse::Plane& a, const Glimpse::Plane& b) {
  const Edges here = centred(a);
  const Edges there = centred(b);
  const Shift shift = best_shift(here, there);
  return {shift, Window{}.seen_at(shift).correlation({here, {}}, {there, shift})};
}

}  // namespace quadrat::video
