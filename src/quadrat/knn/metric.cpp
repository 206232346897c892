#include "quadrat/knn/metric.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <cmath>

#include "quadrat/base/error.h"

namespace quadrat::knn {
namespace {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

std::vector<double> widen(std::span<const float> values) { return {values.begin(), values.end()}; }

}  // namespace

Metric::Metric(std::vector<double> weights, std::vector<double> rows)
    : weights_(std::move(weights)), rows_(std::move(rows)) {
  if (weights_.empty()) throw UsageError("metric: there are no dimensions");
  for (std::size_t i = 0; i < dim(); ++i) {
    if (!std::isfinite(weights_[i])) throw UsageError("metric: weight {} is not finite", i);
    if (weights_[i] < 0) throw UsageError("metric: weight {} is negative ({})", i, weights_[i]);
  }
}

Metric Metric::identity(std::size_t dim) { return {std::vector<double>(dim, 1), {}}; }
Metric Metric::diagonal(std::span<const float> weights) { return {widen(weights), {}}; }
Metric Metric::diagonal(std::span<const double> weights) { return low_rank(weights, {}); }
Metric Metric::full(std::size_t dim, std::span<const float> matrix) {
  return full(dim, widen(matrix));
}
Metric Metric::full(std::size_t dim, std::span<const double> matrix) {
  if (matrix.size() != dim * dim) throw UsageError("metric: the matrix is not {0} by {0}", dim);
  const Eigen::SelfAdjointEigenSolver<Matrix> eigen(Matrix::Map(matrix.data(), dim, dim));
  const Matrix rows =
      eigen.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal() * eigen.eigenvectors().transpose();
  return {std::vector<double>(dim), {rows.data(), rows.data() + rows.size()}};
}
Metric Metric::low_rank(std::span<const float> weights, std::span<const float> rows) {
  return {widen(weights), widen(rows)};
}
Metric Metric::low_rank(std::span<const double> weights, std::span<const double> rows) {
  return {{weights.begin(), weights.end()}, {rows.begin(), rows.end()}};
}

double Metric::squared_distance(std::span<const float> x, std::span<const float> y) const {
  if (x.size() != dim() || y.size() != dim()) throw UsageError("metric: expected {} values", dim());
  const auto difference = [&](std::size_t i) { return double{x[i]} - y[i]; };
  double sum = 0;
  for (std::size_t i = 0; i < dim(); ++i) sum += weights_[i] * difference(i) * difference(i);
  for (std::size_t row = 0; row < row_count(); ++row) {
    double along = 0;
    for (std::size_t i = 0; i < dim(); ++i) along += rows_[row * dim() + i] * difference(i);
    sum += along * along;
  }
  return sum;
}

}  // namespace quadrat::knn
