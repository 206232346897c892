#include "quadrat/knn/metric.h"

#include <algorithm>
#include <cmath>

#include "methods/knn/kernels.h"
#include "methods/knn/linear_algebra.h"
#include "quadrat/base/error.h"

namespace quadrat::knn {
namespace {

// Up to these, no distance between floats overflows a double.
constexpr double kMaxWeight = 1e200;
constexpr double kMaxRowValue = 1e100;

// What rounding may have done to a matrix that was computed or inverted in single precision.
constexpr double kAsymmetry = 1e-2;
constexpr double kNegativeEigenvalue = 1e-5;
constexpr double kNoise = 1e-10;  // a smaller share of the largest entry may be rounding alone

std::vector<double> widen(std::span<const float> values) { return {values.begin(), values.end()}; }

void check_entries(std::string_view name, std::span<const double> values, std::size_t columns,
                   double limit) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::abs(values[i]) <= limit) continue;
    throw UsageError("metric: entry ({}, {}) of the {} is {} ({})", i / columns, i % columns, name,
                     std::isfinite(values[i]) ? "too large" : "not finite", values[i]);
  }
}

// The square roots of the diagonal. Dividing by them makes the checks blind to each column's unit.
std::vector<double> units_of(const Matrix& matrix) {
  double largest = 0;
  for (std::size_t i = 0; i < matrix.rows; ++i) largest = std::max(largest, matrix[i][i]);
  std::vector<double> units(matrix.rows);
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    units[i] = std::sqrt(matrix[i][i] > 0 ? std::max(matrix[i][i], kNoise * largest) : largest);
  }
  return units;
}

Matrix symmetric_part(const Matrix& matrix, std::span<const double> units) {
  Matrix scaled(matrix.rows, matrix.rows);
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double unit = units[i] * units[j];
      if (std::abs(matrix[i][j] - matrix[j][i]) > kAsymmetry * unit) {
        throw UsageError(
            "metric: the matrix is not symmetric: ({0}, {1}) is {2}, ({1}, {0}) is {3}", j, i,
            matrix[j][i], matrix[i][j]);
      }
      scaled[i][j] = scaled[j][i] = (matrix[i][j] + matrix[j][i]) / 2 / unit;
    }
  }
  return scaled;
}

std::vector<double> factorize(const Matrix& matrix) {
  const std::vector<double> units = units_of(matrix);
  std::optional<Matrix> root;
  if (units[0] > 0) root = square_root(symmetric_part(matrix, units), kNegativeEigenvalue);
  if (!root || !std::ranges::all_of(root->values, [](double v) { return std::isfinite(v); })) {
    throw UsageError("metric: the matrix is indefinite; it must be positive semi-definite");
  }
  for (std::size_t i = 0; i < root->values.size(); ++i) {
    const std::size_t column = i % matrix.columns;
    root->values[i] *= matrix[column][column] > 0 ? units[column] : 0;
  }
  return std::move(root->values);
}

}  // namespace

Metric::Metric(std::vector<double> weights, std::vector<double> rows)
    : weights_(std::move(weights)), rows_(std::move(rows)) {
  if (weights_.empty()) throw UsageError("metric: there are no dimensions");
  for (std::size_t i = 0; i < dim(); ++i) {
    const double weight = weights_[i];
    if (!std::isfinite(weight)) throw UsageError("metric: weight {} is not finite ({})", i, weight);
    if (weight < 0) throw UsageError("metric: weight {} is negative ({})", i, weight);
    if (weight > kMaxWeight) throw UsageError("metric: weight {} is too large ({})", i, weight);
  }
  if (rows_.size() % dim() != 0) {
    throw UsageError("metric: {} values do not make rows of {}", rows_.size(), dim());
  }
  check_entries("rows", rows_, dim(), kMaxRowValue);
}

Metric Metric::identity(std::size_t dim) { return {std::vector<double>(dim, 1), {}}; }

Metric Metric::diagonal(std::span<const float> weights) { return low_rank(weights, {}); }

Metric Metric::diagonal(std::span<const double> weights) { return low_rank(weights, {}); }

Metric Metric::full(std::size_t dim, std::span<const float> matrix) {
  return full(dim, widen(matrix));
}

Metric Metric::full(std::size_t dim, std::span<const double> matrix) {
  if (dim == 0 || matrix.size() != dim * dim) {
    throw UsageError("metric: {0} values do not make a matrix of {1} by {1}", matrix.size(), dim);
  }
  check_entries("matrix", matrix, dim, kMaxWeight);
  std::vector<double> weights(dim);
  for (std::size_t i = 0; i < dim; ++i) weights[i] = matrix[i * dim + i];
  const auto positive = std::ranges::count_if(weights, [](double value) { return value > 0; });
  if (std::ranges::count_if(matrix, [](double value) { return value != 0; }) == positive) {
    return diagonal(weights);
  }
  return {std::vector<double>(dim), factorize(Matrix(matrix, dim))};
}

Metric Metric::low_rank(std::span<const float> weights, std::span<const float> rows) {
  return {widen(weights), widen(rows)};
}

Metric Metric::low_rank(std::span<const double> weights, std::span<const double> rows) {
  return {{weights.begin(), weights.end()}, {rows.begin(), rows.end()}};
}

double Metric::squared_distance(std::span<const float> x, std::span<const float> y) const {
  if (x.size() != dim() || y.size() != dim()) {
    throw UsageError("metric: has {} dimensions, but the vectors have {} and {}", dim(), x.size(),
                     y.size());
  }
  return quadratic_form(weights_, rows_, x.data(), y.data());
}

}  // namespace quadrat::knn
