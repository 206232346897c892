#include "methods/knn/rounding.h"

#include <algorithm>
#include <cmath>

#include "methods/knn/product_kernels.h"

namespace quadrat::knn {
namespace {

constexpr double kFullScale = 32000;  // the length of a vector of integers
constexpr double kFloatSlack = 2e-6;  // as a share of the squared lengths
constexpr double kShortest = 1e-140;  // squares of shorter lengths underflow

// Times the dimensions and the terms' sizes: a length whose kFloatSlack covers their cancellation.
constexpr double kCancellation = 1e-9;

bool has_weights(const Metric& metric) { return std::ranges::max(metric.weights()) > 0; }

}  // namespace

Rounder::Rounder(const Metric& metric, std::vector<double> origin)
    : metric_(metric),
      origin_(std::move(origin)),
      width_(width_under(metric)),
      reaches_(metric.dim()),
      ones_(metric.dim(), 1) {
  if (has_weights(metric)) {
    for (const double weight : metric.weights()) roots_.push_back(std::sqrt(weight));
  }
  for (std::size_t at = 0; at < metric.rows().size(); ++at) {
    reaches_[at % metric.dim()] += std::abs(metric.rows()[at]);
  }
}

std::size_t Rounder::width_under(const Metric& metric) {
  return (has_weights(metric) ? metric.dim() : 0) + metric.row_count();
}

std::int32_t Rounder::allowance() const {
  const double error = std::sqrt(static_cast<double>(width_)) / 2;
  return static_cast<std::int32_t>((2 * kFullScale + error) * error + 1);
}

void Rounder::map(std::span<const float> rows) {
  const std::size_t dim = metric_.dim();
  const std::size_t count = rows.size() / dim;
  images_.resize(count * width_);
  if (!roots_.empty()) shift_and_scale(rows, origin_, roots_, images_.data(), width_);
  if (metric_.row_count() == 0) return;
  differences_.resize(rows.size());
  shift_and_scale(rows, origin_, ones_, differences_.data(), dim);
  multiply_rows({differences_.data(), count, dim},
                {metric_.rows().data(), metric_.row_count(), dim}, dim, &images_[roots_.size()],
                width_);
}

void Rounder::round(std::span<const float> rows, std::vector<Rounded>& rounded,
                    std::int16_t* integers) {
  const std::size_t dim = metric_.dim();
  const std::size_t step = (metric_.row_count() == 0 ? 4 : 32) * dim;  // stays in the cache
  for (std::size_t at = 0; at < rows.size(); at += step) {
    map(rows.subspan(at, std::min(step, rows.size() - at)));
    for (std::size_t row = 0; row * width_ < images_.size(); ++row, integers += 2 * pairs()) {
      const std::span<const double> image(&images_[row * width_], width_);
      double reach = 0;
      for (std::size_t i = 0; i < dim && metric_.row_count() > 0; ++i) {
        reach += reaches_[i] * std::abs(differences_[row * dim + i]);
      }
      const double square = squared_length(image);
      const double length =
          std::sqrt(square) + kShortest + kCancellation * static_cast<double>(dim) * reach;
      round_to_shorts(image, kFullScale / length, integers);
      rounded.push_back({square, length / kFullScale, kFloatSlack * length * length});
    }
  }
}

}  // namespace quadrat::knn
