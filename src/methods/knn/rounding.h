#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "quadrat/knn/metric.h"

namespace quadrat::knn {

// A vector's image is `scale` times its integers, give or take half a scale in each.
struct Rounded {
  double square = 0;  // of the image's length
  double scale = 0;
  double slack = 0;  // what floating point can add to or take from any squared distance to it
};

// Maps vectors to where a metric is Euclidean, and rounds them there to 16-bit integers whose
// products fit in 32 bits. Each gets its own scale, so an outlier coarsens no other.
class Rounder {
 public:
  // Precision is best near `origin`.
  Rounder(const Metric& metric, std::vector<double> origin);

  // How many values an image has.
  static std::size_t width_under(const Metric& metric);

  // Integers come in pairs, the last of which may end in a zero.
  std::size_t pairs() const { return (width_ + 1) / 2; }

  // The most by which rounding changes the product of two vectors' integers.
  std::int32_t allowance() const;

  // Appends to `rounded` and writes to `integers`, for each of the rows.
  void round(std::span<const float> rows, std::vector<Rounded>& rounded, std::int16_t* integers);

 private:
  void map(std::span<const float> rows);

  const Metric& metric_;
  std::vector<double> origin_;
  std::size_t width_;
  std::vector<double> roots_;    // of the weights; empty if all are zero
  std::vector<double> reaches_;  // the sum of the sizes in each column of the metric's rows
  std::vector<double> ones_;

  std::vector<double> differences_;
  std::vector<double> images_;
};

}  // namespace quadrat::knn
