#include "methods/landmarks/least_squares.h"

#include <Eigen/Cholesky>

namespace quadrat::landmarks {

LeastSquares::Row LeastSquares::solve() const {
  using Matrix = Eigen::Matrix<float, kUnknowns, kUnknowns>;
  using Vector = Eigen::Matrix<float, kUnknowns, 1>;
  Matrix matrix;
  for (int i = 0; i < kUnknowns; ++i) matrix.col(i) = Vector::Map(normal[i].data());
  Row unknowns{};
  Vector::Map(unknowns.data()) = matrix.ldlt().solve(Vector::Map(right.data()));
  return unknowns;
}

}  // namespace quadrat::landmarks
