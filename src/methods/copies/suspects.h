#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "methods/copies/sketch.h"
#include "quadrat/base/monitor.h"

namespace quadrat::copies {

// Positions in a list of sketches; first < second.
struct Pair {
  std::uint32_t first = 0;
  std::uint32_t second = 0;

  auto operator<=>(const Pair&) const = default;
};

// For each sketch that is `asking`, the few from other groups that share most looks with it;
// ascending. `groups` holds a number for each sketch. Takes O(n log n) time and O(n) memory
// whatever the pictures show.
//
// Looks meet in the leaves of trees that halve them along random directions: Dasgupta and Freund,
// "Random Projection Trees and Low Dimensional Manifolds", STOC 2008.
std::vector<Pair> suspect_pairs(std::span<const Sketch> sketches,
                                std::span<const std::uint32_t> groups,
                                const std::vector<bool>& asking, int threads,
                                const Monitor& monitor);

}  // namespace quadrat::copies
