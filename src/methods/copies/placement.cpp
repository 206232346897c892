#include "methods/copies/placement.h"

#include <algorithm>
#include <span>

#include "methods/landmarks/least_squares.h"

namespace quadrat::copies {
namespace {

constexpr float kLeastOfInner = 0.85F;
constexpr float kLeastOfOuter = 0.42F;
constexpr float kSlackOfGuess = 0.1F;
constexpr float kLeastSupport = 1.2F;
constexpr std::array<Point, 4> kPatchPoints{{{-0.3F, 0}, {0.3F, 0}, {0, -0.3F}, {0, 0.3F}}};

// Two landmarks that look alike.
struct Match {
  Affine from;
  Affine to;
  float support = 0;

  Affine map() const { return to.after(from.inverse()); }
};

std::vector<Match> matches_of(const Sketch& first, const Sketch& second) {
  std::vector<WideLook> looks;
  std::vector<int> norms;
  for (const Landmark& other : second) {
    looks.push_back(widened(other.look));
    norms.push_back(dot(looks.back(), looks.back()));
  }
  std::vector<Match> matches;
  for (const Landmark& landmark : first) {
    const WideLook look = widened(landmark.look);
    const int norm = dot(look, look);
    const Landmark* nearest = nullptr;
    int least = kAlike;
    for (std::size_t i = 0; i < second.size(); ++i) {
      if (const int dist2 = norm + norms[i] - 2 * dot(look, looks[i]); dist2 < least) {
        least = dist2;
        nearest = &second[i];
      }
    }
    if (nearest == nullptr) continue;
    const float weight = &landmark == first.data() && nearest == second.data() ? 2 : 1;
    matches.push_back(
        {landmark.frame, nearest->frame, weight * (1 - static_cast<float>(least) / kAlike)});
  }
  return matches;
}

// One landmark fixes turn and scale only roughly, so the tolerance grows with the distance from it.
std::vector<Match> agreeing_with(const Match& leader, std::span<const Match> matches) {
  const Affine map = leader.map();
  std::vector<Match> agreeing;
  std::ranges::copy_if(matches, std::back_inserter(agreeing), [&](const Match& match) {
    const float tolerance = 0.03F + 0.2F * distance(leader.to.origin(), match.to.origin());
    return std::ranges::all_of(kPatchPoints, [&](Point p) {
      return distance(map(match.from(p)), match.to(p)) <= tolerance;
    });
  });
  return agreeing;
}

Affine fit(std::span<const Match> matches) {
  landmarks::LeastSquares equations;
  for (const Match& match : matches) {
    for (const Point p : kPatchPoints) {
      const Point from = match.from(p);
      equations.add({from.x, from.y, 1}, match.to(p).x);
      equations.add({0, 0, 0, from.x, from.y, 1}, match.to(p).y);
    }
  }
  const landmarks::LeastSquares::Row u = equations.solve();
  return {u[0], u[1], u[2], u[3], u[4], u[5]};
}

// Of the first picture, the share that lands in the second.
float share_inside(const Affine& map) {
  constexpr int kSteps = 24;
  int inside = 0;
  for (int y = 0; y < kSteps; ++y) {
    for (int x = 0; x < kSteps; ++x) {
      const Point p = map({(x + 0.5F) / kSteps, (y + 0.5F) / kSteps});
      inside += p.x >= 0 && p.x <= 1 && p.y >= 0 && p.y <= 1 ? 1 : 0;
    }
  }
  return static_cast<float>(inside) / (kSteps * kSteps);
}

}  // namespace

bool overlaps_like_a_copy(const Affine& map, float slack) {
  const float of_first = share_inside(map);
  const float of_second = of_first * map.area();
  return std::max(of_first, of_second) >= kLeastOfInner - slack &&
         std::min(of_first, of_second) >= kLeastOfOuter - slack;
}

std::optional<Affine> guess_placement(const Sketch& first, const Sketch& second) {
  const std::vector<Match> matches = matches_of(first, second);
  std::optional<Affine> best;
  float best_support = kLeastSupport;
  for (const Match& leader : matches) {
    const std::vector<Match> agreeing = agreeing_with(leader, matches);
    float support = 0;
    for (const Match& match : agreeing) support += match.support;
    if (support <= best_support) continue;
    if (const Affine map = fit(agreeing); overlaps_like_a_copy(map, kSlackOfGuess)) {
      best = map;
      best_support = support;
    }
  }
  return best;
}

}  // namespace quadrat::copies
