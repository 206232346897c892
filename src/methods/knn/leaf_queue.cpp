#include "methods/knn/leaf_queue.h"

#include <algorithm>

namespace quadrat::knn {
namespace {

constexpr std::size_t kRankedLeaves = 128;  // by then the radius has nearly settled

}  // namespace

LeafQueue::LeafQueue(const Segment& segment, const BoxTest& test, std::size_t part,
                     std::size_t parts)
    : segment_(segment),
      test_(test),
      part_(part),
      parts_(parts),
      entries_{{.level = static_cast<std::uint32_t>(segment.places.tree.size())}} {}

std::optional<std::uint32_t> LeafQueue::next(float limit, LayerStats& stats) {
  const float limit2 = limit * limit;
  while (!entries_.empty()) {
    if (handed_out_ < kRankedLeaves) std::ranges::pop_heap(entries_, std::less());
    const Entry entry = entries_.back();
    entries_.pop_back();
    if (entry.nearest > limit2) continue;
    if (entry.level == 0) {
      if (++handed_out_ == kRankedLeaves) stop_ranking(limit2);
      return entry.index;
    }
    if (entry.level > 1 || entry.index % parts_ == part_) expand(entry, limit2, stats);
  }
  return std::nullopt;
}

void LeafQueue::expand(const Entry& parent, float limit2, LayerStats& stats) {
  const ArrayPlaces& places = segment_.places;
  const std::uint32_t level = parent.level - 1;
  const BoxDistances boxes = measure_boxes(test_, segment_[places.tree[level]][parent.index]);
  stats.bytes_read += sizeof(Node);
  const std::size_t count = level == 0 ? places.leaf_count() : places.tree[level - 1].count;
  const std::uint32_t first = parent.index * kFanout;
  for (std::uint32_t i = std::min(kFanout, count - first); i-- > 0;) {
    if (boxes.nearest[i] > limit2) continue;
    // Many boxes touch the query, and a small box's centre says more of what it holds.
    const float rank = boxes.nearest[i] + (level == 0 ? boxes.centre[i] : 0);
    entries_.push_back({rank, boxes.nearest[i], level, first + i});
    if (handed_out_ < kRankedLeaves) std::ranges::push_heap(entries_, std::less());
  }
}

void LeafQueue::stop_ranking(float limit2) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.nearest > limit2; });
  std::ranges::sort(entries_, std::greater(), [](const Entry& entry) {
    return std::uint64_t{entry.level} << 32 | entry.index;
  });
}

}  // namespace quadrat::knn
