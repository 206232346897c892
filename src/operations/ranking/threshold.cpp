#include "operations/ranking/threshold.h"

#include <algorithm>
#include <set>

namespace quadrat {

std::vector<Candidate> nearest_by_sum(const Sum& sum, const Limits& limits, Items& items) {
  constexpr std::size_t kDeepestStart = 2048;  // a radius may end the search long before the count
  constexpr double kRounding = 1 - 1e-12;
  std::set<RowId> measured;
  std::vector<Candidate> ranking;
  for (std::size_t depth = std::min(2 * limits.count, kDeepestStart);; depth *= 4) {
    double nearest_unseen = 0;
    std::vector<RowId> fresh;
    for (const Sum::Term& term : sum.terms) {
      const std::vector<Candidate> nearest = term.nearest(depth);
      for (const Candidate& near : nearest) {
        const RowId key = sum.key_of(near.row);
        if (measured.insert(key).second) fresh.push_back(key);
      }
      nearest_unseen +=
          nearest.size() < depth ? HUGE_VAL : kRounding * term.weight * nearest.back().dist2;
    }

    // Only now, since a term may measure more finely once it has ranked.
    std::vector<Candidate> more;
    for (const RowId key : fresh) {
      if (const Candidate whole = sum.measure(key); whole.dist2 <= limits.within) {
        more.push_back(whole);
      }
    }
    items.sort(more);
    items.merge(ranking, more, limits.count);
    const double reach = ranking.size() == limits.count ? ranking.back().dist2 : limits.within;
    if (nearest_unseen == HUGE_VAL || nearest_unseen > reach) return ranking;
  }
}

}  // namespace quadrat
