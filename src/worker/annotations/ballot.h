#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "worker/annotations/annotations.h"

namespace quadrat::annotations {

// Finds the label that covers more than half of each cell, from rows of samples given top down.
class Ballot {
 public:
  Ballot(int columns, int samples_per_side)
      : side_(samples_per_side), votes_(static_cast<std::size_t>(columns)) {}

  void add_row(std::span<const Label> samples) {
    for (std::size_t column = 0; column < votes_.size(); ++column) {
      for (const Label label : samples.subspan(column * side_, side_)) ++votes_[column][label];
    }
    if (++rows_ % side_ != 0) return;
    for (Votes& votes : votes_) {
      const auto best = std::ranges::max_element(votes) - votes.begin();
      winners_.push_back(2 * votes[best] > side_ * side_ ? best : kNoLabel);
      votes = {};
    }
  }

  const Bytes& winners() const { return winners_; }

 private:
  using Votes = std::array<int, kNoLabel + 1>;

  int side_;
  int rows_ = 0;
  std::vector<Votes> votes_;
  Bytes winners_;
};

}  // namespace quadrat::annotations
