#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "operations/ranking/measure.h"

namespace quadrat {

// Where a ranking ends.
struct Limits {
  std::size_t count = 0;
  double within = HUGE_VAL;  // squared
  bool first_layer_only = false;
};

// Exact nearest neighbours over all the parts of an index, as if they were one.
struct NearestSearch {
  Items& items;
  const Monitor& monitor;
  std::span<const RowId> previous;  // rows that are probably near: a speed-up

  // Nearest first, under the probe's own metric. The work done is added to `pass`.
  std::vector<Candidate> run(const Probe& probe, const Selection& selection, const Limits& limits,
                             Pass& pass) const;
};

}  // namespace quadrat
