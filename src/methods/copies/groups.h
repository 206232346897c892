#pragma once

#include <functional>

#include "methods/copies/suspects.h"

namespace quadrat::copies {

struct GroupOptions {
  std::function<bool(Pair, const Monitor&)> are_copies;  // called from several threads at once
  int threads = 0;
};

// For each sketch, a position that it shares with its copies, and theirs, and with no other.
// Judges a bounded number of pairs for each sketch, however many look alike.
std::vector<std::uint32_t> group_copies(std::span<const Sketch> sketches,
                                        const GroupOptions& options, const Monitor& monitor);

}  // namespace quadrat::copies
