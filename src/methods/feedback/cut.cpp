// Guldogan et al., "Visual media retrieval using transform-based layered query scheme", §II.B, cut
// a ranking at its highest gradient. That is nearly always just after the example's own copies or
// among the last outliers. So neither end is looked at, and unless there is an unmistakable step,
// the rise is measured over the whole head instead of between neighbours.

#include <algorithm>

#include "methods/feedback/feedback.h"

namespace quadrat::feedback {
namespace {

constexpr std::size_t kScreen = 20;
constexpr double kCliff = 1.25;          // a ratio of neighbouring distances that is no accident
constexpr std::size_t kBackground = 8;   // screens down the ranking, where matches have thinned out
constexpr double kClearlyNearer = 0.85;  // than that

// The count before the highest step from `first` on, in the nearer half; 0 if none is a cliff.
std::size_t count_before_cliff(std::span<const double> distances, std::size_t first) {
  std::size_t count = 0;
  double highest = 0;
  for (std::size_t i = first; i <= distances.size() / 2; ++i) {
    const double step = distances[i] - distances[i - 1];
    if (step > highest && distances[i] > kCliff * distances[i - 1]) {
      count = i;
      highest = step;
    }
  }
  return count;
}

}  // namespace

std::size_t automatic_cut(std::span<const double> ascending_distances, std::size_t at_least) {
  const std::span<const double> distances = ascending_distances;
  const std::size_t screen = std::max(at_least, kScreen);
  if (distances.size() <= screen) return distances.size();
  if (const std::size_t count = count_before_cliff(distances, screen)) return count;

  const auto at_rank = [&](std::size_t rank) {
    return distances[std::min(rank, distances.size()) - 1];
  };
  // Half a screen more than is needed, because the next layer will reorder them.
  const double limit =
      std::max(at_rank(screen + screen / 2), kClearlyNearer * at_rank(kBackground * screen));
  return std::ranges::upper_bound(distances, limit) - distances.begin();
}

}  // namespace quadrat::feedback
