#include "methods/knn/space.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "quadrat/base/error.h"
#include "quadrat/knn/metric.h"

namespace quadrat::knn {
namespace {

constexpr int kDefaultBits = 8;
constexpr std::size_t kMaxBlock = 1024;  // finding a block's axes takes cubic time

// Blocks this long are mostly neural embeddings, whose variance is spread over many axes.
constexpr std::size_t kLongBlock = 256;

void check_dim(std::size_t dim) {
  if (dim == 0 || dim > kMaxDim) {
    throw UsageError("vectors: expected 1 to {} dimensions, not {}", kMaxDim, dim);
  }
}

std::vector<Run> to_runs(std::span<const int> sizes, std::size_t dim) {
  const int whole = static_cast<int>(dim);
  if (sizes.empty()) sizes = {&whole, 1};
  std::vector<Run> runs;
  std::size_t end = 0;
  for (const int size : sizes) {
    if (size <= 0 || size > whole) throw UsageError("blocks: {} is not a possible size", size);
    const std::size_t piece = divide_up(size, divide_up(size, kMaxBlock));
    for (const std::size_t stop = end + size; end < stop; end = runs.back().end()) {
      runs.push_back({end, std::min(piece, stop - end)});
    }
  }
  if (end != dim) throw UsageError("blocks: the sizes add up to {}, not {}", end, dim);
  return runs;
}

// A dimension that most queries ignore still needs axes for the others: it gets a small weight.
std::vector<float> to_positive(std::span<const float> typical, std::size_t dim) {
  std::vector<float> weights(dim, 1);
  if (typical.empty()) return weights;
  if (Metric::diagonal(typical).dim() != dim) {
    throw UsageError("typical weights: expected {}, not {}", dim, typical.size());
  }
  const float small = std::max(std::ranges::max(typical) / 1024, std::numeric_limits<float>::min());
  std::ranges::replace_copy(typical, weights.begin(), 0.0F, small);
  return weights;
}

}  // namespace

Space::Space(std::size_t dim, int bits, std::span<const int> block_sizes,
             std::span<const float> typical_weights)
    : dim(dim), bits(bits == 0 ? kDefaultBits : bits) {
  check_dim(dim);
  if (this->bits < 2 || this->bits > 16) throw UsageError("bits: expected 2 to 16, not {}", bits);
  blocks = to_runs(block_sizes, dim);
  this->typical_weights = to_positive(typical_weights, dim);
  for (const double weight : this->typical_weights) scales.push_back(std::sqrt(weight));
}

std::size_t Space::first_layer_axes(const Run& block) {
  return std::min(block.size, round_up(divide_up(block.size, 4), 4));
}

std::size_t Space::axis_count(const Run& block) {
  return first_layer_axes(block) * (block.size < kLongBlock ? 1 : 2);
}

std::size_t Space::axis_count() const {
  std::size_t count = 0;
  for (const Run& block : blocks) count += axis_count(block);
  return count;
}

std::size_t check_rows(std::string_view name, std::span<const float> values, std::size_t dim) {
  check_dim(dim);
  if (values.size() % dim != 0) {
    throw UsageError("{}: {} values do not make rows of {}", name, values.size(), dim);
  }
  const auto bad = std::ranges::find_if(values, [](float value) { return !std::isfinite(value); });
  if (bad != values.end()) {
    const auto at = static_cast<std::size_t>(bad - values.begin());
    throw UsageError("{}: row {}, column {} is not finite ({})", name, at / dim, at % dim, *bad);
  }
  return values.size() / dim;
}

}  // namespace quadrat::knn
