#include "methods/feedback/rank_map.h"

#include <algorithm>
#include <cmath>

namespace quadrat::feedback {

RankMap::RankMap(std::vector<double> from, std::vector<double> to) {
  std::ranges::sort(from);
  std::ranges::sort(to);
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (!from_.empty() && (from[i] == from_.back() || to.at(i) == to_.back())) continue;
    from_.push_back(from[i]);
    to_.push_back(to.at(i));
  }
}

double RankMap::operator()(double value) const {
  if (from_.empty()) return value;
  const std::size_t above = std::ranges::upper_bound(from_, value) - from_.begin();
  if (above > 0 && above < from_.size()) {
    const double part = (value - from_[above - 1]) / (from_[above] - from_[above - 1]);
    return std::lerp(to_[above - 1], to_[above], part);
  }
  const double slope =
      from_.size() > 1 ? (to_.back() - to_.front()) / (from_.back() - from_.front()) : 1;
  const std::size_t end = above == 0 ? 0 : above - 1;
  return to_[end] + slope * (value - from_[end]);
}

}  // namespace quadrat::feedback
