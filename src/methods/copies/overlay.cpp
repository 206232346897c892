#include "methods/copies/overlay.h"

#include "methods/copies/placement.h"
#include "methods/landmarks/least_squares.h"

namespace quadrat::copies {
namespace {

constexpr int kMostSteps = 8;
constexpr float kSettled = 0.128F;  // pixels
constexpr float kSlackOnTheWay = 0.15F;

// The small move of the inner picture that best explains the outer, whatever their exposures.
Affine correction(const Overlay& overlay) {
  const Channel& inner = overlay.inner;
  landmarks::LeastSquares equations;
  overlay.for_each_shared([&](int x, int y, float outer) {
    const Point p = inner.position(x, y);
    const float dx = (inner.row(y)[x + 1] - inner.row(y)[x - 1]) * inner.size.width / 2;
    const float dy = (inner.row(y + 1)[x] - inner.row(y - 1)[x]) * inner.size.height / 2;
    equations.add({dx * p.x, dx * p.y, dx, dy * p.x, dy * p.y, dy, outer - 128, 1},
                  128 - inner.row(y)[x]);
  });
  const landmarks::LeastSquares::Row u = equations.solve();
  return {1 + u[0], u[1], u[2], u[3], 1 + u[4], u[5]};
}

}  // namespace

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
