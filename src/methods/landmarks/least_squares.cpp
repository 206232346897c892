#include "methods/landmarks/least_squares.h"

#include <Eigen/Cholesky>

namespace quadrat::landmarks {

LeastSquares::Row LeastSquares::solve() const {
  using Matrix = Eigen::Matrix<float, kUnknowns, kUnknowns>;
  using Vector = Eigen::Matrix<float, kUnknowns, 1>;
  Matrix normal;
  for (int i = 0; i < kUnknowns; ++i) normal.col(i) = Vector::Map(normal_[i].data());
  Row unknowns{};
  Vector::Map(unknowns.data()) = normal.ldlt().solve(Vector::Map(right_.data()));
  return unknowns;
}

}  // namespace quadrat::landmarks
