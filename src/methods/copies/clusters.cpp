#include "methods/copies/clusters.h"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <numeric>

#include "base/monitored_for.h"

namespace quadrat::copies {
namespace {

constexpr int kMostRounds = 5;

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  bool joined(Pair pair) { return root(pair.first) == root(pair.second); }
  void join(Pair pair) { parents_[root(pair.second)] = root(pair.first); }

  std::vector<std::uint32_t> roots() {
    for (std::uint32_t i = 0; i < parents_.size(); ++i) parents_[i] = root(i);
    return parents_;
  }

 private:
  std::uint32_t root(std::uint32_t i) {
    while (parents_[i] != i) i = parents_[i] = parents_[parents_[i]];
    return i;
  }

  std::vector<std::uint32_t> parents_;
};

// Returns the pairs that joined two groups.
std::vector<Pair> join_copies(std::span<const Pair> pairs, DisjointSets& sets,
                              const ClusterOptions& options, const Monitor& monitor) {
  std::mutex mutex;
  std::vector<Pair> joined;
  monitored_for(pairs.size(), options.threads, monitor, [&](std::size_t i, const Monitor& own) {
    own.progress("Comparing", static_cast<double>(i), static_cast<double>(pairs.size()));
    std::unique_lock lock(mutex);
    if (sets.joined(pairs[i])) return;
    lock.unlock();
    if (!options.are_copies(pairs[i], own)) return;
    lock.lock();
    sets.join(pairs[i]);
    joined.push_back(pairs[i]);
  });
  return joined;
}

// Only these can have new suspects.
std::vector<bool> in_grown_groups(std::span<const Pair> joined,
                                  std::span<const std::uint32_t> groups) {
  std::vector<bool> grown(groups.size());
  for (const Pair pair : joined) grown[groups[pair.first]] = true;
  std::vector<bool> members(groups.size());
  for (std::size_t i = 0; i < groups.size(); ++i) members[i] = grown[groups[i]];
  return members;
}

// Depth first.
std::vector<Cluster> walk(std::size_t count, std::vector<Pair> links) {
  std::ranges::sort(links, std::greater());
  std::vector<std::vector<std::uint32_t>> neighbours(count);
  for (const auto [first, second] : links) {
    neighbours[first].push_back(second);
    neighbours[second].push_back(first);
  }
  std::vector<Cluster> clusters;
  std::vector<bool> is_visited(count);
  for (std::uint32_t start = 0; start < count; ++start) {
    if (is_visited[start]) continue;
    Cluster& cluster = clusters.emplace_back();
    for (std::vector<std::uint32_t> pending{start}; !pending.empty();) {
      const std::uint32_t next = pending.back();
      pending.pop_back();
      if (is_visited[next]) continue;
      is_visited[next] = true;
      cluster.push_back(next);
      pending.insert(pending.end(), neighbours[next].begin(), neighbours[next].end());
    }
  }
  return clusters;
}

}  // namespace

// Close copies take all of each other's votes and so hide the more distant ones. Each further round
// looks past the groups found so far.
std::vector<Cluster> find_clusters(std::span<const Sketch> sketches, const ClusterOptions& options,
                                   const Monitor& monitor) {
  DisjointSets sets(sketches.size());
  std::vector<Pair> judged;  // ascending
  std::vector<Pair> links;
  std::vector<bool> asking(sketches.size(), true);
  for (int round = 0; round < kMostRounds; ++round) {
    std::vector<Pair> fresh;
    std::ranges::set_difference(
        suspect_pairs(sketches, sets.roots(), asking, options.threads, monitor), judged,
        std::back_inserter(fresh));
    const std::vector<Pair> joined = join_copies(fresh, sets, options, monitor);
    if (joined.empty()) break;
    links.insert(links.end(), joined.begin(), joined.end());
    asking = in_grown_groups(joined, sets.roots());
    const auto middle = judged.insert(judged.end(), fresh.begin(), fresh.end());
    std::ranges::inplace_merge(judged, middle);
  }
  return walk(sketches.size(), std::move(links));
}

}  // namespace quadrat::copies
