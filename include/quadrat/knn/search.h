#pragma once

// What a search is asked and what it answers. Vectors are always rows of floats, one after another.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "quadrat/knn/metric.h"

namespace quadrat::knn {

// `dist2` is Metric::squared_distance, whatever the index, so answers from several merge exactly.
struct Neighbor {
  std::int64_t id = 0;
  double dist2 = 0;

  bool operator==(const Neighbor&) const = default;
};

// The order of every answer: by distance, then by id.
inline bool operator<(const Neighbor& a, const Neighbor& b) {
  return a.dist2 != b.dist2 ? a.dist2 < b.dist2 : a.id < b.id;
}

struct SearchOptions {
  std::size_t k = 20;              // may exceed the number of vectors
  const Metric* metric = nullptr;  // Euclidean if null

  // Ids that are probably near, such as the last round's answer. A speed-up, never a filter: any
  // that are unknown, repeated or not allowed are ignored.
  std::span<const std::int64_t> previous;

  std::span<const std::uint8_t> allowed;                    // a byte per id; empty allows all
  double within = std::numeric_limits<double>::infinity();  // squared, inclusive
  int threads = 1;                                          // 0: all cores

  // Ranks by the leading quarter of the principal axes alone (Layer 1 of Guldogan et al.). The
  // answer is then approximate, and its distances are those estimates.
  bool first_layer_only = false;
};

struct LayerStats {
  std::string name;
  std::size_t dimensions = 0;
  std::size_t vectors_in = 0;
  std::size_t vectors_kept = 0;
  std::size_t bytes_read = 0;

  LayerStats& operator+=(const LayerStats& more);
};

struct SearchStats {
  std::vector<LayerStats> layers;
  std::size_t candidates = 0;  // Phase I: vectors that their codes did not rule out
  std::size_t visits = 0;      // Phase II: vectors whose floats were read
};

struct SearchResult {
  std::vector<Neighbor> neighbors;  // nearest first; at most k
  SearchStats stats;
};

// The answer that a VectorIndex of these vectors would give, by measuring each of them. Having no
// layers, it ignores `first_layer_only`.
SearchResult scan(std::span<const float> vectors, std::size_t dim, std::span<const float> query,
                  const SearchOptions& options);

}  // namespace quadrat::knn
