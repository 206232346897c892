#include "methods/copies/overlay.h"

#include <limits>

#include "base/simd_targets.h"
#include "methods/copies/placement.h"
#include "methods/landmarks/least_squares.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/copies/overlay.cpp"
#include <hwy/foreach_target.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::copies::HWY_NAMESPACE {
namespace {

using namespace features::HWY_NAMESPACE;
using landmarks::LeastSquares;

constexpr int kLeastWidth = 8;  // so that the lower margin has room for a vector

// Bilinear, at columns and rows that have a further one after them.
HWY_INLINE Vector sample(const Channel& channel, Vector x, Vector y) {
  const hn::RebindToSigned<Floats> integers;
  const auto left = hn::ConvertTo(integers, x);
  const auto top = hn::ConvertTo(integers, y);
  const auto at = top * hn::Set(integers, channel.size.width) + left;
  const auto along = [&](const float* line) HWY_ATTR {
    const Vector first = hn::GatherIndex(kFloats, line, at);
    const Vector second = hn::GatherIndex(kFloats, line + 1, at);
    return hn::MulAdd(x - hn::ConvertTo(kFloats, left), second - first, first);
  };
  const Vector upper = along(channel.row(0));
  return hn::MulAdd(y - hn::ConvertTo(kFloats, top), along(channel.row(1)) - upper, upper);
}

// `map` leads from the columns and rows of `laid` to those of `outer`.
void lay(const Channel& outer, const Affine& map, Channel& laid) {
  const Vector low = all(Overlay::kMargin - 0.5F);
  const Vector right = all(outer.size.width - 1) - low;
  const Vector bottom = all(outer.size.height - 1) - low;
  const int end = laid.size.width - Overlay::kWholeMargin;
  for (int y = Overlay::kWholeMargin; y < laid.size.height - Overlay::kWholeMargin; ++y) {
    const Point start = map({0, static_cast<float>(y)});
    for (int x = Overlay::kWholeMargin; x < end; x += kLanes) {
      const Vector columns = hn::Iota(kFloats, x);
      const Vector across = hn::MulAdd(columns, all(map.xx), all(start.x));
      const Vector down = hn::MulAdd(columns, all(map.yx), all(start.y));
      const auto is_shared =
          hn::And(hn::And(across >= low, across <= right), hn::And(down >= low, down <= bottom));
      const Vector levels =
          sample(outer, hn::IfThenElseZero(is_shared, across), hn::IfThenElseZero(is_shared, down));
      store_first(std::min(kLanes, end - x), hn::IfThenElse(is_shared, levels, hn::NaN(kFloats)),
                  laid.row(y) + x);
    }
  }
}

// For a small move of the inner picture (six unknowns), and the contrast and brightness of `laid`.
LeastSquares equations_of_move(const Channel& inner, const Channel& laid) {
  constexpr int kUnknowns = LeastSquares::kUnknowns;
  const int width = inner.size.width;
  const int height = inner.size.height;
  if (width < kLeastWidth) return {};
  Vector sums[kUnknowns][kUnknowns + 1];
  for (auto& row : sums) {
    for (Vector& total : row) total = all(0);
  }
  const int end = width - Overlay::kWholeMargin;
  for (int y = Overlay::kWholeMargin; y < height - Overlay::kWholeMargin; ++y) {
    const Vector down = all((y + 0.5F) / height);
    // A vector may reach into the next rows, but only its shared lanes count.
    for (int x = Overlay::kWholeMargin; x < end; x += kLanes) {
      const Vector outer = load(laid.row(y) + x);
      const auto is_shared = hn::AndNot(hn::IsNaN(outer), hn::FirstN(kFloats, end - x));
      const auto shared = [&](Vector values)
                              HWY_ATTR { return hn::IfThenElseZero(is_shared, values); };
      const float* at = inner.row(y) + x;
      const Vector across = (hn::Iota(kFloats, x) + all(0.5F)) * all(1.0F / width);
      const Vector dx = shared(load(at + 1) - load(at - 1)) * all(width / 2.0F);
      const Vector dy = shared(load(at + width) - load(at - width)) * all(height / 2.0F);
      const Vector terms[] = {dx * across,
                              dx * down,
                              dx,
                              dy * across,
                              dy * down,
                              dy,
                              shared(outer - all(128)),
                              shared(all(1)),
                              all(128) - load(at)};
      HWY_UNROLL(8)
      for (int i = 0; i < kUnknowns; ++i) {
        HWY_UNROLL(9)
        for (int j = i; j <= kUnknowns; ++j)
          sums[i][j] = hn::MulAdd(terms[i], terms[j], sums[i][j]);
      }
    }
  }
  LeastSquares equations;
  for (int i = 0; i < kUnknowns; ++i) {
    for (int j = i; j < kUnknowns; ++j) {
      equations.normal[i][j] = equations.normal[j][i] = sum(sums[i][j]);
    }
    equations.right[i] = sum(sums[i][kUnknowns]);
  }
  return equations;
}

}  // namespace
}  // namespace quadrat::copies::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::copies {
namespace {

HWY_EXPORT(lay);
HWY_EXPORT(equations_of_move);

constexpr int kMostSteps = 8;
constexpr float kSettled = 0.128F;  // pixels
constexpr float kSlackOnTheWay = 0.15F;

// The small move of the inner picture that best explains the outer, whatever their exposures.
Affine correction(const Overlay& overlay) {
  const auto u = HWY_DYNAMIC_DISPATCH(equations_of_move)(overlay.inner, overlay.laid()).solve();
  return {1 + u[0], u[1], u[2], u[3], 1 + u[4], u[5]};
}

}  // namespace

Channel Overlay::laid() const {
  Channel levels(inner.size);
  std::ranges::fill(levels.values, std::numeric_limits<float>::quiet_NaN());
  HWY_DYNAMIC_DISPATCH(lay)(outer, in_pixels(map, inner.size, outer.size), levels);
  return levels;
}

Overlay::Overlay(const Channel& full_inner, const Channel& full_outer, const Affine& map,
                 float area)
    : inner(blurred(resized(full_inner, area), 1)),
      outer(blurred(resized(full_outer, area / map.area()), 1)),
      map(map) {}

bool Overlay::settle() {
  const float settled = kSettled / std::sqrt(std::max<float>(inner.size.area(), 64 * 64));
  for (int i = 0; i < kMostSteps; ++i) {
    const Affine step = correction(*this);
    map = map.after(step.inverse());
    if (!overlaps_like_a_copy(map, kSlackOnTheWay)) return false;
    const auto moved = [&](Point p) { return distance(step(p), p); };
    if (std::max({moved({0, 0}), moved({1, 0}), moved({0, 1})}) < settled) break;
  }
  return true;
}

ToneTable Overlay::tones() const {
  Exposure exposure;
  for_each_shared([&](int x, int y, float level) { exposure.add(level, inner.row(y)[x]); });
  return exposure.fit();
}

}  // namespace quadrat::copies
#endif
