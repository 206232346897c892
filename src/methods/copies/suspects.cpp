#include "methods/copies/suspects.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <random>

#include "base/parallel.h"

namespace quadrat::copies {
namespace {

constexpr int kTrees = 8;
constexpr std::size_t kLeafSize = 64;
constexpr std::size_t kSuspectsEach = 6;
constexpr int kSharedLevels = 6;  // a tree's branches from this depth on go to separate threads

struct Neighbour {
  int dist2 = kAlike;
  std::uint32_t sketch = 0;
};

// A landmark, and the nearest looks that it has met so far, each from another sketch.
struct Entry {
  Look look;
  std::uint32_t sketch = 0;
  std::array<Neighbour, 2> nearest;

  void meet(Neighbour other) {
    if (other.dist2 < nearest[0].dist2) {
      if (other.sketch != nearest[0].sketch) nearest[1] = nearest[0];
      nearest[0] = other;
    } else if (other.dist2 < nearest[1].dist2 && other.sketch != nearest[0].sketch) {
      nearest[1] = other;
    }
  }
};

struct Slot {
  int height = 0;  // along the direction of the latest split
  std::uint32_t entry = 0;
};

class Forest {
 public:
  Forest(std::span<const Sketch> sketches, std::span<const std::uint32_t> groups,
         const std::vector<bool>& asking)
      : groups_(groups), asking_(asking) {
    entries_.reserve(std::transform_reduce(sketches.begin(), sketches.end(), std::size_t{0},
                                           std::plus(), std::ranges::size));
    for (std::uint32_t i = 0; i < sketches.size(); ++i) {
      for (const Landmark& landmark : sketches[i]) entries_.push_back({landmark.look, i, {}});
    }
  }

  std::span<const Entry> entries() const { return entries_; }

  void grow_tree(unsigned seed, int threads) {
    std::vector<Slot> slots(entries_.size());
    for (std::uint32_t i = 0; i < slots.size(); ++i) slots[i].entry = i;
    std::mt19937 random(seed);
    std::vector<std::span<Slot>> branches{slots};
    for (int level = 0; level < kSharedLevels && branches[0].size() > kLeafSize; ++level) {
      std::vector<std::span<Slot>> halves;
      for (const auto branch : branches) {
        for (const auto half : split(branch, random)) halves.push_back(half);
      }
      branches = std::move(halves);
    }
    parallel_for(branches.size(), threads, [&](std::size_t i) {
      std::mt19937 own(((seed + 1) << kSharedLevels) + i);
      descend(branches[i], own);
    });
  }

 private:
  // The line between two of the looks tends to lie along their spread.
  std::array<std::span<Slot>, 2> split(std::span<Slot> slots, std::mt19937& random) const {
    const Look& from = entries_[slots[random() % slots.size()].entry].look;
    const Look& to = entries_[slots[random() % slots.size()].entry].look;
    WideLook direction{};
    std::ranges::transform(to, from, direction.begin(), std::minus());
    constexpr std::size_t kAhead = 12;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      if (i + kAhead < slots.size()) __builtin_prefetch(&entries_[slots[i + kAhead].entry]);
      slots[i].height = dot(widened(entries_[slots[i].entry].look), direction);
    }
    const std::size_t half = slots.size() / 2;
    std::ranges::nth_element(slots, slots.begin() + std::ssize(slots) / 2, {}, &Slot::height);
    return {slots.first(half), slots.subspan(half)};
  }

  void descend(std::span<Slot> slots, std::mt19937& random) {
    if (slots.size() <= kLeafSize) {
      introduce(slots);
      return;
    }
    for (const auto half : split(slots, random)) descend(half, random);
  }

  void introduce(std::span<const Slot> leaf) {
    std::array<WideLook, kLeafSize> looks;
    std::array<int, kLeafSize> norms;
    std::array<std::uint32_t, kLeafSize> sketches;
    for (std::size_t i = 0; i < leaf.size(); ++i) {
      looks[i] = widened(entries_[leaf[i].entry].look);
      norms[i] = dot(looks[i], looks[i]);
      sketches[i] = entries_[leaf[i].entry].sketch;
    }
    for (std::size_t i = 0; i < leaf.size(); ++i) {
      if (!asking_[sketches[i]]) continue;
      Entry& entry = entries_[leaf[i].entry];
      for (std::size_t j = 0; j < leaf.size(); ++j) {
        const int dist2 = norms[i] + norms[j] - 2 * dot(looks[i], looks[j]);
        if (dist2 < entry.nearest[1].dist2 && groups_[sketches[i]] != groups_[sketches[j]]) {
          entry.meet({dist2, sketches[j]});
        }
      }
    }
  }

  std::span<const std::uint32_t> groups_;
  const std::vector<bool>& asking_;
  std::vector<Entry> entries_;  // in order of sketch
};

// The sketches that the landmarks of one sketch vote for most.
std::vector<std::uint32_t> elect(std::span<const Entry> voters) {
  std::map<std::uint32_t, float> votes;
  for (const Entry& voter : voters) {
    for (const auto& [dist2, sketch] : voter.nearest) {
      if (dist2 < kAlike) votes[sketch] += 1 - static_cast<float>(dist2) / kAlike;
    }
  }
  std::vector<std::pair<float, std::uint32_t>> ranking;
  ranking.reserve(votes.size());
  for (const auto& [sketch, sum] : votes) ranking.emplace_back(-sum, sketch);
  std::ranges::sort(ranking);
  std::vector<std::uint32_t> elected(std::min(ranking.size(), kSuspectsEach));
  for (std::size_t i = 0; i < elected.size(); ++i) elected[i] = ranking[i].second;
  return elected;
}

}  // namespace

std::vector<Pair> suspect_pairs(std::span<const Sketch> sketches,
                                std::span<const std::uint32_t> groups,
                                const std::vector<bool>& asking, int threads,
                                const Monitor& monitor) {
  Forest forest(sketches, groups, asking);
  for (int tree = 0; tree < kTrees; ++tree) {
    monitor.progress("Matching", tree, kTrees);
    forest.grow_tree(tree, threads);
  }
  std::vector<Pair> pairs;
  std::size_t start = 0;
  for (std::uint32_t i = 0; i < sketches.size(); ++i) {
    for (const std::uint32_t other : elect(forest.entries().subspan(start, sketches[i].size()))) {
      pairs.push_back({std::min(i, other), std::max(i, other)});
    }
    start += sketches[i].size();
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  return pairs;
}

}  // namespace quadrat::copies
