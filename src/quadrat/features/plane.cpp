#include "quadrat/features/plane.h"

#include <new>

#include "quadrat/features/resampling.h"
#include "quadrat/features/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "quadrat/features/plane.cpp"
#include <hwy/foreach_target.h>

#include "quadrat/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::features::HWY_NAMESPACE {
namespace {

// The mean of the rows from `first` on, under the weights `taps`.
void blend_rows(const Plane& plane, int first, std::span<const float> taps, float* to) {
  const int width = plane.width();
  const float* top = plane.row(first);
  const auto blend = [&](int x, const auto& load_row) HWY_ATTR {
    const float* from = top + x;
    Vector mean = all(0);
    for (const float tap : taps) {
      mean = hn::MulAdd(all(tap), load_row(from), mean);
      from += width;
    }
    return mean;
  };
  int x = 0;
  for (; x + kLanes <= width; x += kLanes) store(blend(x, load), to + x);
  if (x < width) {
    const auto load_rest = [&](const float* from)
                               HWY_ATTR { return hn::LoadN(kFloats, from, width - x); };
    store_first(width - x, blend(x, load_rest), to + x);
  }
}

// Resamples the columns and turns them into rows, so that doing it twice resizes a plane.
Plane resized_and_turned(const Plane& plane, const Resampling& resampling) {
  const int height = resampling.size();
  Plane blended(Size{plane.width(), height});
  for (int y = 0; y < height; ++y) {
    blend_rows(plane, resampling.first(y), resampling.taps(y), blended.row(y));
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
