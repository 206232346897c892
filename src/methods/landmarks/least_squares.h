#pragma once

#include <array>

namespace quadrat::landmarks {

// Linear least squares in up to eight unknowns. One that no equation mentions comes out as zero.
class LeastSquares {
 public:
  static constexpr int kUnknowns = 8;
  using Row = std::array<float, kUnknowns>;

  // Asks that row · unknowns = value.
  void add(const Row& row, float value) {
    for (int i = 0; i < kUnknowns; ++i) {
      for (int j = 0; j < kUnknowns; ++j) normal_[i][j] += row[i] * row[j];
      right_[i] += row[i] * value;
    }
  }

  Row solve() const;

 private:
  std::array<Row, kUnknowns> normal_{};
  Row right_{};
};

}  // namespace quadrat::landmarks
