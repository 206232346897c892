#include "methods/landmarks/extent.h"

#include <algorithm>
#include <functional>

namespace quadrat::landmarks {
namespace {

// An octagon with level, upright and diagonal sides, as how far it reaches beyond each.
class Hull {
 public:
  enum Side { left, top, right, bottom };
  using Reaches = std::array<float, 8>;

  // The smallest that holds the middle of each patch, and a little more.
  Hull(std::span<const Match> matches, Affine Match::* side) {
    constexpr float kMargin = 0.6F;  // of a patch's own reach
    reaches_.fill(-HUGE_VALF);
    for (const Match& match : matches) {
      const Affine& frame = match.*side;
      const float margin = kMargin * std::sqrt(frame.area());
      const auto extend = [&](float own, float other) { return std::max(own, other + margin); };
      std::ranges::transform(reaches_, reaches_of(frame.origin()), reaches_.begin(), extend);
    }
  }

  float reach(int side) const { return reaches_[side]; }
  bool is_beyond(int side, Point p) const { return reaches_of(p)[side] > reaches_[side]; }
  bool holds(Point p) const {
    return std::ranges::equal(reaches_of(p), reaches_, std::less_equal());
  }

  static Reaches reaches_of(Point p) {
    constexpr float kSlant = 0.7071F;
    const float rising = kSlant * (p.x - p.y);
    const float falling = kSlant * (p.x + p.y);
    return {-p.x, -p.y, p.x, p.y, rising, falling, -rising, -falling};
  }

 private:
  Reaches reaches_{};
};

float count_within(const Hull& hull, const Survey& survey) {
  return static_cast<float>(std::ranges::count_if(survey.landmarks, [&](const Landmark& landmark) {
    return hull.holds(landmark.place.origin());
  }));
}

bool lands_within(Size picture, const Homography& map, Point p) {
  const Point image = map(p);
  return map.depth(p) > 0 && image.x >= 0 && image.x <= picture.width && image.y >= 0 &&
         image.y <= picture.height;
}

// `reaches` are in the order of Hull::Side.
std::optional<std::array<Point, 4>> corners_of(const std::array<float, 4>& reaches,
                                               const Homography& map, Size picture) {
  constexpr float kMostDepthRatio = 6;
  const auto [left, top, right, bottom] = reaches;
  std::array<Point, 4> corners{{{-left, -top}, {right, -top}, {right, bottom}, {-left, bottom}}};
  const auto [nearest, farthest] = std::ranges::minmax(
      {map.depth(corners[0]), map.depth(corners[1]), map.depth(corners[2]), map.depth(corners[3])});
  if (kMostDepthRatio * nearest <= farthest || nearest <= 0) return std::nullopt;
  for (Point& corner : corners) {
    corner = {map(corner).x / picture.width, map(corner).y / picture.height};
  }
  return corners;
}

}  // namespace

float count_among(const Survey& survey, std::span<const Match> matches, Affine Match::* side) {
  return count_within(Hull(matches, side), survey);
}

std::optional<std::array<Point, 4>> corners_seen(const Survey& example, Size picture,
                                                 std::span<const Match> matches,
                                                 const Homography& map) {
  constexpr float kMostMissed = 25.0F;
  const Hull hull(matches, &Match::from);
  const float share_found = matches.size() / count_within(hull, example);
  std::array<float, 4> wide{0, 0, 1.0F * example.size.width, 1.0F * example.size.height};
  std::array<float, 4> tight{};
  for (int side = Hull::left; side <= Hull::bottom; ++side) {
    const auto in_view = std::ranges::count_if(example.landmarks, [&](const Landmark& landmark) {
      const Point p = landmark.place.origin();
      return hull.is_beyond(side, p) && lands_within(picture, map, p);
    });
    tight[side] = std::min(wide[side], hull.reach(side));
    if (share_found * in_view > kMostMissed) wide[side] = tight[side];
  }
  const auto corners = corners_of(wide, map, picture);
  return corners ? corners : corners_of(tight, map, picture);
}

}  // namespace quadrat::landmarks
