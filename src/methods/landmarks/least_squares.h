#pragma once

#include <array>

namespace quadrat::landmarks {

// Linear least squares in up to eight unknowns. One that no equation mentions comes out as zero.
struct LeastSquares {
  static constexpr int kUnknowns = 8;
  using Row = std::array<float, kUnknowns>;

  // Asks that row · unknowns = value.
  void add(const Row& row, float value) {
    for (int i = 0; i < kUnknowns; ++i) {
      for (int j = 0; j < kUnknowns; ++j) normal[i][j] += row[i] * row[j];
      right[i] += row[i] * value;
    }
  }

  Row solve() const;

  // The normal equations.
  std::array<Row, kUnknowns> normal{};
  Row right{};
};

}  // namespace quadrat::landmarks
