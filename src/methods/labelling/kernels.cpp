#include "methods/labelling/kernels.h"

#include <algorithm>
#include <limits>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/labelling/kernels.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each instruction set.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace quadrat::labelling::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kPanel / 2>;
using Vector = hn::Vec<Tag>;
constexpr Tag kTag;

HWY_INLINE void store_pair(Vector left, Vector right, float* out) {
  hn::StoreU(left, kTag, out);
  hn::StoreU(right, kTag, out + hn::Lanes(kTag));
}

HWY_INLINE void accumulate(float value, Vector left, Vector right, Vector& a, Vector& b) {
  const Vector factor = hn::Set(kTag, value);
  a = hn::MulAdd(factor, left, a);
  b = hn::MulAdd(factor, right, b);
}

// The dot products of four points with two vectors' worth of a panel, all held in registers.
HWY_INLINE void multiply_block(const Matrix& points, std::size_t first, const float* panel,
                               std::size_t column, Matrix& out) {
  const auto row = [&](std::size_t i) { return std::min(first + i, points.rows - 1); };
  const float* x[] = {points[row(0)].data(), points[row(1)].data(), points[row(2)].data(),
                      points[row(3)].data()};
  // NOLINTNEXTLINE(readability-isolate-declaration): scalable vectors cannot form an array
  Vector a0 = hn::Zero(kTag), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
  for (std::size_t axis = 0; axis < points.columns; ++axis, panel += kPanel) {
    const Vector left = hn::LoadU(kTag, panel);
    const Vector right = hn::LoadU(kTag, panel + hn::Lanes(kTag));
    accumulate(x[0][axis], left, right, a0, b0);
    accumulate(x[1][axis], left, right, a1, b1);
    accumulate(x[2][axis], left, right, a2, b2);
    accumulate(x[3][axis], left, right, a3, b3);
  }
  store_pair(a0, b0, &out[row(0)][column]);
  store_pair(a1, b1, &out[row(1)][column]);
  store_pair(a2, b2, &out[row(2)][column]);
  store_pair(a3, b3, &out[row(3)][column]);
}

float dot(const float* a, const float* b, std::size_t size) {
  const std::size_t lanes = hn::Lanes(kTag);
  Vector sum = hn::Zero(kTag);
  std::size_t i = 0;
  for (; i + lanes <= size; i += lanes) {
    sum = hn::MulAdd(hn::LoadU(kTag, a + i), hn::LoadU(kTag, b + i), sum);
  }
  sum = hn::MulAdd(hn::LoadN(kTag, a + i, size - i), hn::LoadN(kTag, b + i, size - i), sum);
  return hn::ReduceSum(kTag, sum);
}

HWY_INLINE void exponentiate(std::span<float> products, float norm, const float* norms,
                             float gamma) {
  // Smaller values would be denormal in later products, which is slow.
  const Vector least = hn::Set(kTag, -30);
  for (std::size_t i = 0; i < products.size(); i += hn::Lanes(kTag)) {
    const Vector distance = hn::MulAdd(hn::Set(kTag, -2), hn::LoadU(kTag, &products[i]),
                                       hn::Add(hn::LoadU(kTag, norms + i), hn::Set(kTag, norm)));
    const Vector power = hn::Mul(distance, hn::Set(kTag, -gamma));
    hn::StoreU(hn::Exp(kTag, hn::Clamp(power, least, hn::Zero(kTag))), kTag, &products[i]);
  }
}

constexpr std::size_t kBand = 64;  // points that stay in the cache while the panels pass by

HWY_INLINE void multiply_band(const Matrix& points, std::size_t begin, std::size_t end,
                              const Panels& panels, Matrix& out) {
  for (std::size_t column = 0; column < out.columns; column += 2 * hn::Lanes(kTag)) {
    const std::size_t within = column % kPanel;
    const float* panel = &panels.coordinates[(column - within) * points.columns + within];
    for (std::size_t i = begin; i < end; i += 4) multiply_block(points, i, panel, column, out);
  }
}

void fill_products(const Matrix& points, const Panels& panels, Matrix& out) {
  for (std::size_t begin = 0; begin < points.rows; begin += kBand) {
    multiply_band(points, begin, std::min(begin + kBand, points.rows), panels, out);
  }
}

void fill_rbf_kernel(const Matrix& points, const Panels& panels, float gamma, Matrix& out) {
  for (std::size_t begin = 0; begin < points.rows; begin += kBand) {
    const std::size_t end = std::min(begin + kBand, points.rows);
    multiply_band(points, begin, end, panels, out);
    for (std::size_t i = begin; i < end; ++i) {
      const float norm = dot(points[i].data(), points[i].data(), points.columns);
      exponentiate(out[i], norm, panels.norms.data(), gamma);
    }
  }
}

// The first position at which score(position) is greatest. Floats hold the positions exactly.
template <class Score>
HWY_INLINE Choice first_greatest(std::size_t size, const Score& score) {
  const std::size_t lanes = hn::Lanes(kTag);
  Vector best = hn::Set(kTag, std::numeric_limits<float>::lowest());
  Vector position = hn::Iota(kTag, 0);
  Vector where = position;
  for (std::size_t i = 0; i < size; i += lanes) {
    const Vector value = score(i);
    where = hn::IfThenElse(hn::Gt(value, best), position, where);
    best = hn::Max(best, value);
    position = hn::Add(position, hn::Set(kTag, static_cast<float>(lanes)));
  }
  const Vector greatest = hn::MaxOfLanes(kTag, best);
  const float first = hn::ReduceMin(kTag, hn::IfThenElse(hn::Eq(best, greatest), where, position));
  return {static_cast<std::size_t>(first), hn::GetLane(greatest)};
}

Choice advance_gradient(std::span<float> gradient, float step, const float* raised,
                        const float* lowered, const float* barrier) {
  return first_greatest(gradient.size(), [&](std::size_t i) HWY_ATTR {
    const Vector change = hn::Sub(hn::LoadU(kTag, raised + i), hn::LoadU(kTag, lowered + i));
    const Vector next = hn::NegMulAdd(hn::Set(kTag, step), change, hn::LoadU(kTag, &gradient[i]));
    hn::StoreU(next, kTag, &gradient[i]);
    return hn::Sub(next, hn::LoadU(kTag, barrier + i));
  });
}

Choice choose_partner(std::span<const float> gradient, float steepest, const float* row,
                      const float* barrier) {
  Vector widest = hn::Zero(kTag);
  const Choice best = first_greatest(gradient.size(), [&](std::size_t i) HWY_ATTR {
    const Vector own = hn::Add(hn::LoadU(kTag, &gradient[i]), hn::LoadU(kTag, barrier + i));
    const Vector gap = hn::Max(hn::Sub(hn::Set(kTag, steepest), own), hn::Zero(kTag));
    widest = hn::Max(widest, gap);
    const Vector curvature = hn::Sub(hn::Set(kTag, 1 + kLeastCurvature), hn::LoadU(kTag, row + i));
    return hn::Div(hn::Mul(gap, gap), curvature);
  });
  return {best.index, hn::ReduceMax(kTag, widest)};
}

}  // namespace quadrat::labelling::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::labelling {

HWY_EXPORT(dot);
HWY_EXPORT(fill_products);
HWY_EXPORT(fill_rbf_kernel);
HWY_EXPORT(advance_gradient);
HWY_EXPORT(choose_partner);

Panels::Panels(const Matrix& points)
    : coordinates(padded(points.rows) * points.columns), norms(padded(points.rows)) {
  for (std::size_t i = 0; i < points.rows; ++i) {
    const std::size_t start = (i - i % kPanel) * points.columns + i % kPanel;
    for (std::size_t axis = 0; axis < points.columns; ++axis) {
      coordinates[start + axis * kPanel] = points[i][axis];
    }
    norms[i] = dot(points[i], points[i]);
  }
}

Matrix rbf_kernel(const Matrix& points, const Panels& panels, float gamma) {
  Matrix kernel(points.rows, panels.norms.size());
  HWY_DYNAMIC_DISPATCH(fill_rbf_kernel)(points, panels, gamma, kernel);
  return kernel;
}

Matrix dot_products(const Matrix& points, const Matrix& others) {
  Matrix wide(points.rows, padded(others.rows));
  HWY_DYNAMIC_DISPATCH(fill_products)(points, Panels(others), wide);
  Matrix products(points.rows, others.rows);
  for (std::size_t i = 0; i < points.rows; ++i) {
    std::ranges::copy(wide[i].first(others.rows), products[i].begin());
  }
  return products;
}

float dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(dot)(a.data(), b.data(), a.size());
}

Choice advance_gradient(std::span<float> gradient, float step, const float* raised,
                        const float* lowered, const float* barrier) {
  return HWY_DYNAMIC_DISPATCH(advance_gradient)(gradient, step, raised, lowered, barrier);
}

Choice choose_partner(std::span<const float> gradient, float steepest, const float* row,
                      const float* barrier) {
  return HWY_DYNAMIC_DISPATCH(choose_partner)(gradient, steepest, row, barrier);
}

}  // namespace quadrat::labelling
#endif
