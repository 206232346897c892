#include "methods/features/edges.h"

#include <array>
#include <cmath>
#include <numbers>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/features/edges.cpp"
#include <hwy/foreach_target.h>

// Must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::features::HWY_NAMESPACE {
namespace {

constexpr int kAlignmentSize = 6;
constexpr int kStraightnessSize = kLinesSize - kAlignmentSize;

void alignment(const Canvas& canvas, const Gradient& gradient, Values& out) {
  // Keeps the rounding errors of a flat picture from having a direction.
  Vector strength = all(1e-3F * static_cast<float>(canvas.grey.area()) / kLanes);
  std::array<Complex, kAlignmentSize> sums;
  sums.fill({all(0), all(0)});
  for (std::size_t i = 0; i < canvas.grey.area(); i += kLanes) {
    const Vector steepness = load(gradient.length.data() + i);
    const Vector inverse = all(1) / (steepness + all(1e-3F));
    const Complex once{load(gradient.x.data() + i) * inverse,
                       load(gradient.y.data() + i) * inverse};
    const Complex twice = times(once, once);
    const Complex four = times(twice, twice);
    const Complex six = times(four, twice);
    const Complex powers[] = {once, twice, four, six, times(four, four), times(six, six)};
    const Vector weight =
        canvas.coverage.empty() ? steepness : steepness * load(canvas.coverage.data() + i);
    strength += weight;
    for (int k = 0; k < kAlignmentSize; ++k) {
      sums[k] = plus(sums[k], {weight * powers[k].real, weight * powers[k].imag});
    }
  }
  for (const Complex& harmonic : sums) {
    out.push_back(std::sqrt(std::hypot(sum(harmonic.real), sum(harmonic.imag)) / sum(strength)));
  }
}

Vector coherence_bin(Vector stretch, Vector shear, Vector energy) {
  return all(kStraightnessSize - 1) * length(stretch, shear) / (energy + all(0.3F));
}

void straightness(const Canvas& canvas, const Gradient& gradient, Values& out) {
  const int side = canvas.side() / 4;
  const auto tensor = [&](const auto& entry) HWY_ATTR {
    return pooled(mapped(entry, gradient.x, gradient.y), canvas.coverage, side);
  };
  const Plane coherence =
      mapped(coherence_bin, tensor([](Vector x, Vector y) HWY_ATTR { return x * x - y * y; }),
             tensor([](Vector x, Vector y) HWY_ATTR { return (x + x) * y; }),
             tensor([](Vector x, Vector y) HWY_ATTR { return x * x + y * y; }));
  const Plane weights = pooled_coverage(canvas.coverage, side);
  append_roots(histogram({coherence, kStraightnessSize}, weights), 1, out);
}

constexpr int kShapeBins = 8;
constexpr int kCurvednessBins = kShapesSize / kShapeBins;

// The offset makes a flat pixel a saddle, whatever its rounding errors.
Vector shape_bin(Vector sum, Vector difference) {
  const Vector angle = hn::Atan2(kFloats, difference + all(0.05F), sum);
  return angle * all(kShapeBins / std::numbers::pi_v<float>) - all(0.5F);
}

// Bins are centred on about 2, 6, 17 and 50 grey levels.
Vector curvedness_bin(Vector sum, Vector difference) {
  return all(0.9F) * hn::Log(kFloats, all(0.5F) * length(sum, difference) + all(0.1F));
}

void shapes(const Canvas& canvas, const Curvature& curvature, Values& out) {
  const Plane shape = mapped(shape_bin, curvature.sum, curvature.difference);
  const Plane curvedness = mapped(curvedness_bin, curvature.sum, curvature.difference);
  append_roots(histogram({shape, kShapeBins}, {curvedness, kCurvednessBins}, canvas.coverage), 1,
               out);
}

Vector root(Vector value) { return hn::Sqrt(hn::ZeroIfNegative(value)); }
Vector root_of_negative(Vector value) { return root(hn::Neg(value)); }

void mixture(const Canvas& canvas, const Gradient& gradient, const Curvature& curvature,
             Values& out) {
  const Plane& coverage = canvas.coverage;
  const auto level = [&](const Plane& plane) { return standardised(plane, coverage, 1); };
  const auto change = [&](const Plane& plane) { return standardised(plane, coverage, 0.1F); };
  const std::array planes{level(canvas.grey),
                          level(canvas.red_green),
                          level(canvas.yellow_blue),
                          change(mapped(root, gradient.length)),
                          change(mapped(root, curvature.sum)),
                          change(mapped(root_of_negative, curvature.sum)),
                          change(mapped(root, gradient_of(canvas.red_green, coverage).length)),
                          change(mapped(root, gradient_of(canvas.yellow_blue, coverage).length))};
  for (std::size_t i = 0; i < planes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) out.push_back(dot(planes[i], planes[j]));
  }
}

}  // namespace
}  // namespace quadrat::features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::features {

HWY_EXPORT(alignment);
HWY_EXPORT(straightness);
HWY_EXPORT(shapes);
HWY_EXPORT(mixture);

void append_contrast(const Level& level, Values& out) {
  const Plane& coverage = level.canvas.coverage;
  append_percentiles(pooled(level.gradient.length, coverage, kSmallestCanvas),
                     pooled_coverage(coverage, kSmallestCanvas), out);
  for (float& value : std::span(out).last(kContrastSize)) value = std::log(value + 0.5F);
}

void append_lines(const Level& level, Values& out) {
  HWY_DYNAMIC_DISPATCH(alignment)(level.canvas, level.gradient, out);
  HWY_DYNAMIC_DISPATCH(straightness)(level.canvas, level.gradient, out);
}

void append_shapes(const Level& level, const Curvature& curvature, Values& out) {
  HWY_DYNAMIC_DISPATCH(shapes)(level.canvas, curvature, out);
}

void append_mixture(const Level& level, const Curvature& curvature, Values& out) {
  HWY_DYNAMIC_DISPATCH(mixture)(level.canvas, level.gradient, curvature, out);
}

}  // namespace quadrat::features
#endif
