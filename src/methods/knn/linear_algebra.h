#pragma once

// The factorisations that the index needs. Only this file's source includes Eigen.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace quadrat::knn {

// Row-major.
struct Matrix {
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns)
      : rows(rows), columns(columns), values(rows * columns) {}
  Matrix(std::span<const double> values, std::size_t columns)
      : rows(values.size() / columns), columns(columns), values(values.begin(), values.end()) {}

  std::span<double> operator[](std::size_t row) { return {&values[row * columns], columns}; }
  std::span<const double> operator[](std::size_t row) const {
    return {&values[row * columns], columns};
  }

  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<double> values;
};

// An R with R'R = `symmetric`. Negative eigenvalues count as zero if they are within `tolerance`
// of it, as a share of the largest; otherwise there is no answer.
std::optional<Matrix> square_root(const Matrix& symmetric, double tolerance);

struct PrincipalAxes {
  Matrix axes;                    // orthonormal rows
  std::vector<double> variances;  // descending
};

PrincipalAxes principal_axes(const Matrix& samples, std::size_t count);

// For W = diag(weights) + rows' rows, positive definite, the lower triangular T with
// T'T = (A W⁻¹ A')⁻¹, where A is `axes`. Then |T A x|² ≤ x'W x for every x, and the first entries
// of T A x need only the first entries of A x. None if a factorisation fails.
std::optional<Matrix> projected_metric(const Matrix& axes, std::span<const double> weights,
                                       const Matrix& rows);

// U R, for `count` orthonormal rows U such that the first hold most of the length of R x for the
// `samples` x. Whatever the samples, |U R x| ≤ |R x| for every x.
Matrix telling_directions(const Matrix& r, const Matrix& samples, std::size_t count);

}  // namespace quadrat::knn
