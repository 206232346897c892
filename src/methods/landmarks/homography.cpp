#include "methods/landmarks/homography.h"

#include "methods/landmarks/least_squares.h"

namespace quadrat::landmarks {
namespace {

// Leads to where the patches lie around the origin, about 1 from it. Without that, floats would not
// do: Hartley, "In Defense of the Eight-Point Algorithm", PAMI 1997.
Affine conditioning(std::span<const Match> matches, Affine Match::* side) {
  const auto count = static_cast<float>(matches.size());
  Point middle;
  for (const Match& match : matches) {
    middle = {middle.x + (match.*side).x0 / count, middle.y + (match.*side).y0 / count};
  }
  float spread = 0;
  for (const Match& match : matches) {
    spread += (distance((match.*side).origin(), middle) + std::sqrt((match.*side).area())) / count;
  }
  return Affine{spread, 0, middle.x, 0, spread, middle.y}.inverse();
}

}  // namespace

Affine Homography::around(Point p) const {
  const Point image = (*this)(p);
  const float d = depth(p);
  Affine map{(numerator.xx - image.x * depth_x) / d, (numerator.xy - image.x * depth_y) / d, 0,
             (numerator.yx - image.y * depth_x) / d, (numerator.yy - image.y * depth_y) / d, 0};
  const Point moved = map(p);
  map.x0 = image.x - moved.x;
  map.y0 = image.y - moved.y;
  return map;
}

Homography fit_homography(std::span<const Match> matches, Freedom freedom) {
  constexpr float kShapeWeight = 0.1F;
  const Affine into = conditioning(matches, &Match::from);
  const Affine out = conditioning(matches, &Match::to);
  const float bends = freedom == Freedom::perspective ? 1 : 0;
  LeastSquares equations;
  for (const Match& match : matches) {
    const Affine from = into.after(match.from);
    const Affine to = out.after(match.to);
    // A small patch is placed more exactly than a large one.
    const float weight = 1 / std::sqrt(std::sqrt(to.area()));
    // `whole` is 1 for the patch's middle, and 0 for one of its axes, which no shift moves.
    const auto add = [&](Point p, Point q, float whole, float w) {
      const Point bend{-bends * w * p.x, -bends * w * p.y};
      equations.add({w * p.x, w * p.y, w * whole, 0, 0, 0, bend.x * to.x0, bend.y * to.x0},
                    w * q.x);
      equations.add({0, 0, 0, w * p.x, w * p.y, w * whole, bend.x * to.y0, bend.y * to.y0},
                    w * q.y);
    };
    add(from.origin(), to.origin(), 1, weight);
    add({from.xx, from.yx}, {to.xx, to.yx}, 0, kShapeWeight * weight);
    add({from.xy, from.yy}, {to.xy, to.yy}, 0, kShapeWeight * weight);
  }
  const LeastSquares::Row u = equations.solve();

  const Affine depth = Affine{u[6], u[7], 1}.after(into);  // in its first row
  const Affine image = Affine{u[0], u[1], u[2], u[3], u[4], u[5]}.after(into);
  const Affine back = out.inverse();
  return {{back.xx * image.xx + back.x0 * depth.xx, back.xx * image.xy + back.x0 * depth.xy,
           back.xx * image.x0 + back.x0 * depth.x0, back.yy * image.yx + back.y0 * depth.xx,
           back.yy * image.yy + back.y0 * depth.xy, back.yy * image.y0 + back.y0 * depth.x0},
          depth.xx,
          depth.xy,
          depth.x0};
}

}  // namespace quadrat::landmarks
