#pragma once

#include <functional>

#include "operations/ranking/nearest.h"

namespace quadrat {

// A weighted sum of distances, each of which can rank the same rows by itself.
struct Sum {
  struct Term {
    double weight;
    std::function<std::vector<Candidate>(std::size_t count)> nearest;
  };
  std::vector<Term> terms;

  // What is ranked may be a group of rows. `key_of` gives the same row for all of a group.
  std::function<RowId(RowId row)> key_of = std::identity();
  std::function<Candidate(RowId key)> measure;
};

// The exact head of the ranking, by Fagin's threshold algorithm: whatever is among the n nearest of
// no term is at least as far as the sum of their n-th distances.
std::vector<Candidate> nearest_by_sum(const Sum& sum, const Limits& limits, Items& items);

}  // namespace quadrat
