#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace quadrat::labelling {

// Positions of some rows of a Matrix.
using Rows = std::vector<std::size_t>;

// Row-major floats. Invariant: values.size() == rows * columns.
struct Matrix {
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, float value = 0)
      : rows(rows), columns(columns), values(rows * columns, value) {}

  std::span<float> operator[](std::size_t row) { return {values.data() + row * columns, columns}; }
  std::span<const float> operator[](std::size_t row) const {
    return {values.data() + row * columns, columns};
  }

  void append(std::span<const float> row) {
    values.insert(values.end(), row.begin(), row.end());
    ++rows;
  }

  Matrix select(std::span<const std::size_t> chosen) const {
    Matrix result(0, columns);
    result.values.reserve(chosen.size() * columns);
    for (const std::size_t row : chosen) result.append((*this)[row]);
    return result;
  }

  // Up to `count` rows from `first` on.
  Matrix slice(std::size_t first, std::size_t count) const {
    Matrix result(std::min(count, rows - first), columns);
    std::copy_n(values.data() + first * columns, result.values.size(), result.values.data());
    return result;
  }

  void paste(const Matrix& part, std::size_t first) {
    std::ranges::copy(part.values, values.data() + first * columns);
  }

  // Multiplies the columns from `first` on.
  void scale_columns(std::size_t first, float factor) {
    for (std::size_t row = 0; row < rows; ++row) {
      for (float& value : (*this)[row].subspan(first)) value *= factor;
    }
  }

  bool operator==(const Matrix&) const = default;

  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<float> values;
};

// At most `limit` of the positions below `count`, evenly spaced.
inline Rows spread(std::size_t count, std::size_t limit) {
  Rows rows(std::min(count, limit));
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = i * count / rows.size();
  return rows;
}

template <class T>
std::vector<T> select(const std::vector<T>& values, const Rows& rows) {
  std::vector<T> chosen;
  chosen.reserve(rows.size());
  for (const std::size_t row : rows) chosen.push_back(values[row]);
  return chosen;
}

// The position of the first greatest value.
inline std::size_t greatest(std::span<const float> values) {
  return std::ranges::max_element(values) - values.begin();
}

// Turns logarithms of weights into fractions, and returns the logarithm of the weights' sum.
inline float softmax(std::span<float> values) {
  const float top = values[greatest(values)];
  float sum = 0;
  for (float& value : values) sum += value = std::exp(std::max(value - top, -40.0F));
  for (float& value : values) value /= sum;
  return top + std::log(sum);
}

}  // namespace quadrat::labelling
