#pragma once

#include <random>

#include "methods/sorting/spread.h"

namespace quadrat::sorting::testing {

inline constexpr std::size_t kDim = 64;

// Point i is of kind `first_kind + i % kinds`, which lies out along the axis of that number. Noise
// has a deviation of 1 on each axis.
inline Matrix planted(std::size_t count, std::size_t kinds, float apart, unsigned seed,
                      std::size_t first_kind = 0) {
  std::mt19937 random(seed);
  std::normal_distribution<float> noise;
  Matrix points(count, kDim);
  for (float& value : points.values) value = 5 + noise(random);
  for (std::size_t i = 0; i < count; ++i) points[i][first_kind + i % kinds] += apart;
  return points;
}

}  // namespace quadrat::sorting::testing
