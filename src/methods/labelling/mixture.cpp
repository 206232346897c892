#include "methods/labelling/mixture.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "methods/labelling/kernels.h"

namespace quadrat::labelling {
namespace {

// The transpose of the points, less their mean.
Matrix centred_columns(const Matrix& points) {
  Matrix columns(points.columns, points.rows);
  for (std::size_t axis = 0; axis < points.columns; ++axis) {
    double sum = 0;
    for (std::size_t i = 0; i < points.rows; ++i) sum += columns[axis][i] = points[i][axis];
    for (float& value : columns[axis]) value -= static_cast<float>(sum / points.rows);
  }
  return columns;
}

// Gram-Schmidt. A row that depends on those before it becomes zero.
void orthonormalise(Matrix& rows) {
  for (std::size_t i = 0; i < rows.rows; ++i) {
    const float before = dot(rows[i], rows[i]);
    for (std::size_t j = 0; j < i; ++j) {
      const float along = dot(rows[i], rows[j]);
      for (std::size_t k = 0; k < rows.columns; ++k) rows[i][k] -= along * rows[j][k];
    }
    const float after = dot(rows[i], rows[i]);
    const float scale = after > 1e-8F * before ? 1 / std::sqrt(after) : 0;
    for (float& value : rows[i]) value *= scale;
  }
}

// Shares the rows among `count` terms from `first` on, by halving them along their widest axis.
void slice(const Matrix& points, std::span<std::size_t> rows, std::size_t first, std::size_t count,
           Matrix& responsibilities) {
  if (count == 1) {
    for (const std::size_t row : rows) responsibilities[first][row] = 1;
    return;
  }
  const Matrix axis = principal_axes(points.select(rows), 1);
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return dot(points[row], axis[0]); });
  const std::size_t half = count / 2;
  const std::size_t cut = rows.size() * half / count;
  slice(points, rows.first(cut), first, half, responsibilities);
  slice(points, rows.subspan(cut), first + half, count - half, responsibilities);
}

Gaussian maximise(const Matrix& points, std::span<const float> weights, double total,
                  double ridge) {
  const auto dim = static_cast<Eigen::Index>(points.columns);
  const auto point = [&](std::size_t i) {
    return Eigen::Map<const Eigen::VectorXf>(points[i].data(), dim).cast<double>();
  };
  Eigen::VectorXd mean = Eigen::VectorXd::Zero(dim);
  for (std::size_t i = 0; i < points.rows; ++i) mean += weights[i] / total * point(i);
  Eigen::MatrixXd covariance = ridge * Eigen::MatrixXd::Identity(dim, dim);
  Eigen::VectorXd centred(dim);
  for (std::size_t i = 0; i < points.rows; ++i) {
    if (weights[i] < 1e-4F) continue;
    centred = point(i) - mean;
    covariance.noalias() += weights[i] / total * centred * centred.transpose();
  }

  Eigen::MatrixXd inverse = Eigen::MatrixXd::Identity(dim, dim);
  covariance.llt().matrixL().solveInPlace(inverse);
  Gaussian term{{mean.begin(), mean.end()}, Matrix(dim, dim)};
  std::ranges::copy(inverse.reshaped<Eigen::RowMajor>(), term.whitening.values.begin());
  term.log_scale = std::log(total / points.rows) + inverse.diagonal().array().log().sum();
  return term;
}

// Fills a row of responsibilities for each term, and returns the mean log likelihood.
double expect(const Mixture& mixture, const Matrix& points, Matrix& responsibilities) {
  responsibilities = Matrix(mixture.size(), points.rows);
  Matrix densities = log_densities(mixture, points);
  double likelihood = 0;
  for (std::size_t i = 0; i < points.rows; ++i) {
    likelihood += softmax(densities[i]);
    for (std::size_t k = 0; k < mixture.size(); ++k) responsibilities[k][i] = densities[i][k];
  }
  return likelihood / points.rows;
}

}  // namespace

// Orthogonal iteration, whose cost is linear in the dimension; a full decomposition's is cubic.
Matrix principal_axes(const Matrix& points, std::size_t count) {
  const Matrix columns = centred_columns(points);
  Matrix axes(count, points.columns);
  std::minstd_rand random;
  for (float& value : axes.values) value = static_cast<float>(random() % 2001) / 1000 - 1;
  for (int iteration = 0; iteration < 12; ++iteration) {
    // NOLINTNEXTLINE(readability-suspicious-call-argument): this gives a row for each axis
    Matrix scores = project(axes, points);
    for (std::size_t k = 0; k < count; ++k) {
      const float mean = std::accumulate(scores[k].begin(), scores[k].end(), 0.0F) / points.rows;
      for (float& score : scores[k]) score -= mean;
    }
    axes = project(scores, columns);
    orthonormalise(axes);
  }
  return axes;
}

Matrix project(const Matrix& points, const Matrix& axes) {
  Matrix coordinates(points.rows, axes.rows);
  for (std::size_t i = 0; i < points.rows; ++i) {
    for (std::size_t k = 0; k < axes.rows; ++k) coordinates[i][k] = dot(points[i], axes[k]);
  }
  return coordinates;
}

float Gaussian::log_density(std::span<const float> point) const {
  float distance = 0;
  for (std::size_t i = 0; i < mean.size(); ++i) {
    float whitened = 0;
    for (std::size_t j = 0; j <= i; ++j) whitened += whitening[i][j] * (point[j] - mean[j]);
    distance += whitened * whitened;
  }
  return log_scale - distance / 2;
}

Mixture fit_mixture(const Matrix& points, std::size_t terms) {
  terms = std::min(terms, points.rows);
  Matrix responsibilities(terms, points.rows);
  Rows rows = spread(points.rows, points.rows);
  slice(points, rows, 0, terms, responsibilities);

  // Identical tiles, such as those of a flat sea, would otherwise make a covariance singular.
  const std::vector<float> centred = centred_columns(points).values;
  const double ridge = 1e-3 * dot(centred, centred) / centred.size() + 1e-9;

  Mixture mixture;
  double previous = -std::numeric_limits<double>::infinity();
  for (int iteration = 0; iteration < 30; ++iteration) {
    mixture.clear();
    for (std::size_t k = 0; k < responsibilities.rows; ++k) {
      const std::span<const float> weights = responsibilities[k];
      const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
      if (total >= 0.5) mixture.push_back(maximise(points, weights, total, ridge));
    }
    const double likelihood = expect(mixture, points, responsibilities);
    if (likelihood - previous < 1e-2) break;
    previous = likelihood;
  }
  return mixture;
}

Matrix log_densities(const Mixture& mixture, const Matrix& points) {
  Matrix densities(points.rows, mixture.size());
  for (std::size_t i = 0; i < points.rows; ++i) {
    for (std::size_t k = 0; k < mixture.size(); ++k) {
      densities[i][k] = mixture[k].log_density(points[i]);
    }
  }
  return densities;
}

std::vector<Rows> assign(const Matrix& densities) {
  std::vector<Rows> members(densities.columns);
  for (std::size_t i = 0; i < densities.rows; ++i) members[greatest(densities[i])].push_back(i);
  return members;
}

}  // namespace quadrat::labelling
