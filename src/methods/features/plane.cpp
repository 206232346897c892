#include "methods/features/plane.h"

#include <new>

#include "base/simd_targets.h"
#include "methods/features/resampling.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/features/plane.cpp"
#include <hwy/foreach_target.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::features::HWY_NAMESPACE {
namespace {

// Several vectors at a time share the cost of the loop over the taps.
template <int kVectors>
HWY_INLINE void blend_vectors(const float* from, int stride, std::span<const float> taps,
                              float* to) {
  Vector means[kVectors];
  for (Vector& mean : means) mean = all(0);
  for (const float tap : taps) {
    for (int i = 0; i < kVectors; ++i) {
      means[i] = hn::MulAdd(all(tap), load(from + i * kLanes), means[i]);
    }
    from += stride;
  }
  for (int i = 0; i < kVectors; ++i) store(means[i], to + i * kLanes);
}

// The mean of the rows that start at `from`, under the weights `taps`.
void blend_rows(const float* from, int width, std::span<const float> taps, float* to) {
  int x = 0;
  for (; x + 4 * kLanes <= width; x += 4 * kLanes) blend_vectors<4>(from + x, width, taps, to + x);
  for (; x + kLanes <= width; x += kLanes) blend_vectors<1>(from + x, width, taps, to + x);
  if (x == width) return;
  Vector mean = all(0);
  for (const float tap : taps) {
    mean = hn::MulAdd(all(tap), hn::LoadN(kFloats, from + x, width - x), mean);
    from += width;
  }
  store_first(width - x, mean, to + x);
}

// Resamples the columns and turns them into rows, so that doing it twice resizes a plane.
Plane resized_and_turned(const Plane& plane, const Resampling& resampling) {
  const int height = resampling.size();
  Plane blended(Size{plane.width(), height});
  for (int y = 0; y < height; ++y) {
    blend_rows(plane.row(resampling.first(y)), plane.width(), resampling.taps(y), blended.row(y));
  }
  Plane turned(Size{height, plane.width()});
  transpose(blended, [&](int x) { return turned.row(x); });
  return turned;
}

}  // namespace
}  // namespace quadrat::features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::features {

HWY_EXPORT(resized_and_turned);

Plane::Plane(Size size) : size_(size), values_(hwy::AllocateAligned<float>(size.area())) {
  if (!values_) throw std::bad_alloc();
}

Plane resized(const Plane& plane, int side) {
  const auto pass = HWY_DYNAMIC_POINTER(resized_and_turned);
  const Plane turned = pass(plane, *Resampling::between(plane.height(), side));
  return pass(turned, *Resampling::between(plane.width(), side));
}

}  // namespace quadrat::features
#endif
