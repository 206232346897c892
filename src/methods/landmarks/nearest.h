#pragma once

#include <span>
#include <vector>

#include "methods/landmarks/survey.h"

namespace quadrat::landmarks {

struct Nearest {
  std::size_t landmark = 0;  // the first, if several are as near
  int bits = 0;              // that differ
  int runner_up_bits = 0;
};

// For each of `from`, the one among `to` with the nearest signature. `to` must not be empty.
std::vector<Nearest> nearest_landmarks(std::span<const Landmark> from,
                                       std::span<const Landmark> to);

}  // namespace quadrat::landmarks
