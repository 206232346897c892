// Building blocks of the kernels, compiled once for each instruction set.

#if defined(QUADRAT_FEATURES_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef QUADRAT_FEATURES_SIMD_INL_H
#undef QUADRAT_FEATURES_SIMD_INL_H
#else
#define QUADRAT_FEATURES_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "methods/features/plane.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::features::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The side of a canvas or a filter's response is a multiple of 16, so its rows are whole vectors.
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr int kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Vector load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(Vector values, float* to) { hn::StoreU(values, kFloats, to); }
HWY_INLINE void store_first(int count, Vector values, float* to) {
  hn::StoreN(values, kFloats, to, count);
}
HWY_INLINE Vector all(float value) { return hn::Set(kFloats, value); }
HWY_INLINE float sum(Vector values) { return hn::ReduceSum(kFloats, values); }

HWY_INLINE Vector length(Vector x, Vector y) { return hn::Sqrt(x * x + y * y); }

struct Complex {
  Vector real;
  Vector imag;
};

HWY_INLINE Complex plus(Complex a, Complex b) { return {a.real + b.real, a.imag + b.imag}; }
HWY_INLINE Complex minus(Complex a, Complex b) { return {a.real - b.real, a.imag - b.imag}; }
HWY_INLINE Complex times(Complex a, Complex b) {
  return {hn::NegMulAdd(a.imag, b.imag, a.real * b.real),
          hn::MulAdd(a.imag, b.real, a.real * b.imag)};
}

// Applies `function` to the values at each place of equal planes, 4 by 4 or larger.
template <class Function, class... Planes>
HWY_INLINE Plane mapped(const Function& function, const Plane& first, const Planes&... others) {
  Plane out(first.size());
  [&](float* to, std::size_t area, const auto*... from) HWY_ATTR {
    for (std::size_t i = 0; i < area; i += kLanes) store(function(load(from + i)...), to + i);
  }(out.data(), out.area(), first.data(), others.data()...);
  return out;
}

// The sum of what mapped() would give.
template <class Function, class... Planes>
HWY_INLINE float total(const Function& function, const Plane& first, const Planes&... others) {
  const auto at = [&](std::size_t i) HWY_ATTR {
    return function(load(first.data() + i), load(others.data() + i)...);
  };
  // Four sums, so that no addition waits for the one before.
  Vector sums[] = {all(0), all(0), all(0), all(0)};
  std::size_t i = 0;
  for (; i + 4 * kLanes <= first.area(); i += 4 * kLanes) {
    for (int k = 0; k < 4; ++k) sums[k] += at(i + k * kLanes);
  }
  for (; i < first.area(); i += kLanes) sums[0] += at(i);
  return sum(sums[0] + sums[1] + sums[2] + sums[3]);
}

// What the pixels from (x, y) on have on each side of them.
struct Neighbours {
  Vector left;
  Vector right;
  Vector up;
  Vector down;
};

// Beyond the border, a pixel is its own neighbour.
HWY_INLINE Neighbours neighbours(const Plane& plane, int x, int y) {
  const float* at = plane.row(y) + x;
  const int width = plane.width();
  return {x > 0 ? load(at - 1) : hn::InsertLane(hn::Slide1Up(kFloats, load(at)), 0, at[0]),
          x + kLanes < width
              ? load(at + 1)
              : hn::InsertLane(hn::Slide1Down(kFloats, load(at)), kLanes - 1, at[kLanes - 1]),
          load(y > 0 ? at - width : at), load(y + 1 < plane.height() ? at + width : at)};
}

// Each neighbour less the pixel itself; zero if either has no data.
HWY_INLINE Neighbours differences(const Plane& plane, const Plane& coverage, int x, int y) {
  const Vector own = load(plane.row(y) + x);
  const Neighbours near = neighbours(plane, x, y);
  const Neighbours step{near.left - own, near.right - own, near.up - own, near.down - own};
  if (coverage.empty()) return step;
  const Vector covered = load(coverage.row(y) + x);
  const Neighbours other = neighbours(coverage, x, y);
  return {step.left * hn::Min(covered, other.left), step.right * hn::Min(covered, other.right),
          step.up * hn::Min(covered, other.up), step.down * hn::Min(covered, other.down)};
}

HWY_INLINE void transpose_4x4(const float* from, int stride, float* const (&rows)[4], int column) {
  const hn::FixedTag<float, 4> four;
  const auto a = hn::LoadU(four, from);
  const auto b = hn::LoadU(four, from + stride);
  const auto c = hn::LoadU(four, from + 2 * stride);
  const auto d = hn::LoadU(four, from + 3 * stride);
  const auto left_ac = hn::InterleaveLower(four, a, c);
  const auto left_bd = hn::InterleaveLower(four, b, d);
  const auto right_ac = hn::InterleaveUpper(four, a, c);
  const auto right_bd = hn::InterleaveUpper(four, b, d);
  hn::StoreU(hn::InterleaveLower(four, left_ac, left_bd), four, rows[0] + column);
  hn::StoreU(hn::InterleaveUpper(four, left_ac, left_bd), four, rows[1] + column);
  hn::StoreU(hn::InterleaveLower(four, right_ac, right_bd), four, rows[2] + column);
  hn::StoreU(hn::InterleaveUpper(four, right_ac, right_bd), four, rows[3] + column);
}

// Writes column x of `from` to row_for(x).
template <class RowFor>
HWY_INLINE void transpose(const Plane& from, const RowFor& row_for) {
  constexpr int kBand = 16;  // rows at a time: few enough to stay cached, and a whole line to write
  const float* values = from.data();
  const int width = from.width();
  const int height = from.height();
  const int whole_width = width / 4 * 4;
  const int whole_height = height / 4 * 4;
  for (int top = 0; top < whole_height; top += kBand) {
    const int bottom = std::min(top + kBand, whole_height);
    for (int x = 0; x < whole_width; x += 4) {
      float* const rows[] = {row_for(x), row_for(x + 1), row_for(x + 2), row_for(x + 3)};
      for (int y = top; y < bottom; y += 4) transpose_4x4(values + y * width + x, width, rows, y);
    }
  }
  if (whole_width == width && whole_height == height) return;
  for (int x = 0; x < width; ++x) {
    for (int y = x < whole_width ? whole_height : 0; y < height; ++y) {
      row_for(x)[y] = from.row(y)[x];
    }
  }
}

}  // namespace quadrat::features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
