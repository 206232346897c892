#include "methods/copies/families.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace quadrat::copies {
namespace {

// How many groups a file is judged against. Hundreds of related files are a time-lapse or the tiles
// of a scene, where few make another spare, and each verdict costs a decoding.
std::size_t reach_among(std::size_t files) { return files <= 40 ? 12 : 3; }

class Grouping {
 public:
  Grouping(const Judge& judge, std::size_t reach) : judge_(judge), reach_(reach) {}

  void add(std::size_t file) {
    if (join_a_group(file)) return;
    std::vector<std::size_t> displaced;
    for (std::size_t i = groups.size(), end = first_in_reach(); i-- > end;) {
      if (!judge_.makes_spare(file, groups[i].front())) continue;
      displaced.insert(displaced.end(), groups[i].begin(), groups[i].end());
      groups.erase(groups.begin() + i);
    }
    groups.push_back({file});
    // These displace no others in turn, which could go round in a circle.
    for (const std::size_t other : displaced) {
      if (!join_a_group(other)) groups.push_back({other});
    }
  }

  std::vector<Group> groups;  // the latest to grow comes last

 private:
  std::size_t first_in_reach() const { return groups.size() - std::min(groups.size(), reach_); }

  bool join_a_group(std::size_t file) {
    for (std::size_t i = groups.size(); i-- > first_in_reach();) {
      if (!judge_.makes_spare(groups[i].front(), file)) continue;
      groups[i].push_back(file);
      std::rotate(groups.begin() + i, groups.begin() + i + 1, groups.end());
      return true;
    }
    return false;
  }

  const Judge& judge_;
  std::size_t reach_;
};

}  // namespace

std::vector<Family> arrange_in_families(std::size_t count, const Judge& judge) {
  const std::size_t reach = reach_among(count);
  Grouping grouping(judge, reach);
  for (std::size_t file = 0; file < count; ++file) grouping.add(file);
  std::vector<Group>& groups = grouping.groups;
  for (Group& group : groups) std::ranges::sort(std::span(group).subspan(1), judge.precedes);

  const auto leads = [&](const Group& a, const Group& b) {
    return a.size() != b.size() ? a.size() > b.size() : judge.precedes(a.front(), b.front());
  };
  std::vector<std::size_t> order(groups.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, leads, [&](std::size_t i) -> const Group& { return groups[i]; });

  std::vector<Family> families;
  std::vector<bool> is_taken(groups.size());
  for (const std::size_t leader : order) {
    if (is_taken[leader]) continue;
    is_taken[leader] = true;
    Family& family = families.emplace_back(1, groups[leader]);
    // Outwards from the leader, for as long as copies keep coming.
    for (const int step : {-1, 1}) {
      std::size_t misses = 0;
      for (std::size_t i = leader + step; i < groups.size() && misses < reach; i += step) {
        if (is_taken[i] || !judge.are_copies(groups[leader].front(), groups[i].front())) {
          ++misses;
          continue;
        }
        misses = 0;
        is_taken[i] = true;
        family.push_back(groups[i]);
      }
    }
    std::ranges::sort(std::span(family).subspan(1), leads);
  }
  return families;
}

}  // namespace quadrat::copies
