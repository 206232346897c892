#include "methods/features/derivatives.h"

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/features/derivatives.cpp"
#include <hwy/foreach_target.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::features::HWY_NAMESPACE {
namespace {

// Calls `function` with the position of each vector in a plane's values, and its x and y.
template <class Function>
HWY_INLINE void for_each_vector(int side, const Function& function) {
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; x += kLanes) function(y * side + x, x, y);
  }
}

Gradient first_derivatives(const Plane& plane, const Plane& coverage) {
  const int side = plane.width();
  Plane across(side);
  Plane down(side);
  for_each_vector(side, [&](int at, int x, int y) HWY_ATTR {
    const Neighbours step = differences(plane, coverage, x, y);
    store(all(0.5F) * (step.right - step.left), across.data() + at);
    store(all(0.5F) * (step.down - step.up), down.data() + at);
  });
  Gradient gradient{Plane(side), Plane(side), Plane(side)};
  for_each_vector(side, [&](int at, int x, int y) HWY_ATTR {
    const Neighbours a = differences(across, coverage, x, y);
    const Neighbours d = differences(down, coverage, x, y);
    const Vector dx = load(across.data() + at) + all(3.0F / 16) * (a.up + a.down);
    const Vector dy = load(down.data() + at) + all(3.0F / 16) * (d.left + d.right);
    store(dx, gradient.x.data() + at);
    store(dy, gradient.y.data() + at);
    store(length(dx, dy), gradient.length.data() + at);
  });
  return gradient;
}

Curvature second_derivatives(const Plane& plane, const Gradient& gradient, const Plane& coverage) {
  Curvature curvature{Plane(plane.size()), Plane(plane.size())};
  for_each_vector(plane.width(), [&](int at, int x, int y) HWY_ATTR {
    const Neighbours step = differences(plane, coverage, x, y);
    const Neighbours dx = differences(gradient.x, coverage, x, y);
    const Neighbours dy = differences(gradient.y, coverage, x, y);
    const Vector dxx = step.left + step.right;
    const Vector dyy = step.up + step.down;
    const Vector twice_dxy = all(0.5F) * (dx.down - dx.up + dy.right - dy.left);
    store(dxx + dyy, curvature.sum.data() + at);
    store(length(dxx - dyy, twice_dxy), curvature.difference.data() + at);
  });
  return curvature;
}

}  // namespace
}  // namespace quadrat::features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::features {

HWY_EXPORT(first_derivatives);
HWY_EXPORT(second_derivatives);

Gradient gradient_of(const Plane& plane, const Plane& coverage) {
  return HWY_DYNAMIC_DISPATCH(first_derivatives)(plane, coverage);
}

Curvature curvature_of(const Plane& plane, const Gradient& gradient, const Plane& coverage) {
  return HWY_DYNAMIC_DISPATCH(second_derivatives)(plane, gradient, coverage);
}

}  // namespace quadrat::features
#endif
