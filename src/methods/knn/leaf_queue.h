#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "methods/knn/kernels.h"
#include "methods/knn/segment.h"
#include "quadrat/knn/search.h"

namespace quadrat::knn {

// Walks a segment's tree and hands out the leaves whose boxes reach within a limit. The most
// promising come first, to shrink the radius; the others in the order in which they are stored.
class LeafQueue {
 public:
  // Of `parts` threads, each takes its own share of the leaves' parents.
  LeafQueue(const Segment& segment, const BoxTest& test, std::size_t part, std::size_t parts);

  // `limit` must never grow from one call to the next.
  std::optional<std::uint32_t> next(float limit, LayerStats& stats);

 private:
  // Lengths are squared.
  struct Entry {
    float rank = 0;
    float nearest = 0;
    std::uint32_t level = 0;  // 0 for a leaf
    std::uint32_t index = 0;

    bool operator<(const Entry& other) const { return rank > other.rank; }
  };

  void expand(const Entry& parent, float limit2, LayerStats& stats);
  void stop_ranking(float limit2);

  const Segment& segment_;
  const BoxTest& test_;
  std::size_t part_;
  std::size_t parts_;
  std::size_t handed_out_ = 0;
  std::vector<Entry> entries_;  // a heap while ranking, then a stack
};

}  // namespace quadrat::knn
