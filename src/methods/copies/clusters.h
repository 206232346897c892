#pragma once

#include <functional>

#include "methods/copies/suspects.h"

namespace quadrat::copies {

struct ClusterOptions {
  std::function<bool(Pair, const Monitor&)> are_copies;  // called from several threads at once
  int threads = 0;
};

// Positions of sketches that are linked by a chain of copies, in the order of a walk along the
// links.
using Cluster = std::vector<std::uint32_t>;

// Puts each sketch in one cluster. Judges a bounded number of pairs for each sketch, however many
// look alike.
std::vector<Cluster> find_clusters(std::span<const Sketch> sketches, const ClusterOptions& options,
                                   const Monitor& monitor);

}  // namespace quadrat::copies
