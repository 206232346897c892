#include "methods/sorting/spread.h"

#include <algorithm>
#include <cmath>

#include "methods/labelling/mixture.h"

namespace quadrat::sorting {

Spread Spread::of(const Matrix& points, std::size_t count) {
  constexpr std::size_t kMostPoints = 2000;
  constexpr float kRounding = 1e-8F;  // of the widest variance

  const Matrix sample = points.select(labelling::spread(points.rows, kMostPoints));
  Spread spread{std::vector<float>(points.columns), Matrix(0, points.columns)};
  for (std::size_t i = 0; i < sample.rows; ++i) add(sample[i], 1.0F / sample.rows, spread.centre);
  if (count == 0) return spread;

  const Matrix offsets = centred(sample, spread.centre);
  const Matrix axes = labelling::principal_axes(offsets, count);
  // NOLINTNEXTLINE(readability-suspicious-call-argument): this gives a row for each axis
  const Matrix coordinates = dot_products(axes, offsets);
  std::vector<float> variances;
  for (std::size_t k = 0; k < count; ++k) {
    const float variance = dot(coordinates[k], coordinates[k]);
    if (variance <= kRounding * dot(coordinates[0], coordinates[0])) continue;
    spread.axes.append(axes[k]);
    variances.push_back(variance);
  }
  for (const float variance : variances) {
    spread.damping.push_back(std::pow(std::ranges::min(variances) / variance, 0.25F));
  }
  return spread;
}

void add(std::span<const float> vector, float times, std::span<float> to) {
  for (std::size_t k = 0; k < vector.size(); ++k) to[k] += times * vector[k];
}

void scale(std::span<float> vector, float times) {
  for (float& value : vector) value *= times;
}

float normalise(std::span<float> vector) {
  const float length = std::sqrt(dot(vector, vector));
  if (length > 0) scale(vector, 1 / length);
  return length;
}

Matrix centred(Matrix points, std::span<const float> centre) {
  for (std::size_t i = 0; i < points.rows; ++i) add(centre, -1, points[i]);
  return points;
}

Matrix normalised(Matrix points) {
  for (std::size_t i = 0; i < points.rows; ++i) normalise(points[i]);
  return points;
}

Matrix transposed(const Matrix& matrix) {
  Matrix result(matrix.columns, matrix.rows);
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    for (std::size_t k = 0; k < matrix.columns; ++k) result[k][i] = matrix[i][k];
  }
  return result;
}

}  // namespace quadrat::sorting
