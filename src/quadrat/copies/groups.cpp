#include "quadrat/copies/groups.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "quadrat/base/parallel.h"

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

// Returns whether any pair was joined.
bool join_copies(std::span<const Pair> pairs, DisjointSets& sets, const GroupOptions& options,
                 const Monitor& monitor) {
  const std::size_t batch_size = options.pairs_between_reports * thread_count(options.threads);
  bool any = false;
  for (std::size_t next = 0; next < pairs.size();) {
    monitor.progress("Comparing", static_cast<double>(next), static_cast<double>(pairs.size()));
    std::vector<Pair> batch;
    for (; next < pairs.size() && batch.size() < batch_size; ++next) {
      if (!sets.joined(pairs[next])) batch.push_back(pairs[next]);
    }
    std::vector<std::uint8_t> verdicts(batch.size());
    parallel_for(batch.size(), options.threads,
                 [&](std::size_t i) { verdicts[i] = options.are_copies(batch[i]) ? 1 : 0; });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (verdicts[i] == 0) continue;
      sets.join(batch[i]);
      any = true;
    }
  }
  return any;
}

}  // namespace

// Close copies take all of each other's votes and so hide the more distant ones. Each further round
// looks past the groups found so far.
std::vector<std::uint32_t> group_copies(std::span<const Sketch> sketches,
                                        const GroupOptions& options, const Monitor& monitor) {
  DisjointSets sets(sketches.size());
  std::vector<Pair> judged;  // ascending
  for (int round = 0; round < kMostRounds; ++round) {
    std::vector<Pair> fresh;
    std::ranges::set_difference(suspect_pairs(sketches, sets.roots(), options.threads, monitor),
                                judged, std::back_inserter(fresh));
    if (!join_copies(fresh, sets, options, monitor)) break;
    const auto middle = judged.insert(judged.end(), fresh.begin(), fresh.end());
    std::ranges::inplace_merge(judged, middle);
  }
  return sets.roots();
}

}  // namespace quadrat::copies
