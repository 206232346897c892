#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace quadrat::knn {

// The squared distance (x - y)' W (x - y), held as W = diag(weights) + R'R. Never modified, so
// threads may share one. Bad input throws UsageError, naming the value and its position.
class Metric {
 public:
  static Metric identity(std::size_t dim);

  // A weight of zero ignores its dimension.
  static Metric diagonal(std::span<const float> weights);
  static Metric diagonal(std::span<const double> weights);

  // A row-major matrix, symmetric and positive semi-definite apart from rounding. Costs O(dim³).
  static Metric full(std::size_t dim, std::span<const float> matrix);
  static Metric full(std::size_t dim, std::span<const double> matrix);

  // diag(weights) + R'R, where `rows` holds the rows of R one after another.
  static Metric low_rank(std::span<const float> weights, std::span<const float> rows);
  static Metric low_rank(std::span<const double> weights, std::span<const double> rows);

  std::size_t dim() const { return weights_.size(); }
  std::span<const double> weights() const { return weights_; }
  std::span<const double> rows() const { return rows_; }
  std::size_t row_count() const { return rows_.size() / dim(); }

  // In double precision, summed in a fixed order. Throws unless x and y each hold dim() values.
  double squared_distance(std::span<const float> x, std::span<const float> y) const;

 private:
  Metric(std::vector<double> weights, std::vector<double> rows);

  std::vector<double> weights_;
  std::vector<double> rows_;
};

}  // namespace quadrat::knn
