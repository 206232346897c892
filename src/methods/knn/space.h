#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace quadrat::knn {

constexpr std::size_t kMaxDim = 65536;

// Consecutive dimensions, axes or rows.
struct Run {
  std::size_t first = 0;
  std::size_t size = 0;

  std::size_t end() const { return first + size; }
};

constexpr std::size_t divide_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit;
}

constexpr std::size_t round_up(std::size_t value, std::size_t unit) {
  return divide_up(value, unit) * unit;
}

// What all the segments of an index share: its BuildOptions, checked and completed.
struct Space {
  Space(std::size_t dim, int bits, std::span<const int> block_sizes,
        std::span<const float> typical_weights);

  // About a quarter of its dimensions.
  static std::size_t first_layer_axes(const Run& block);

  // How many principal axes a block has, and all of them together.
  static std::size_t axis_count(const Run& block);
  std::size_t axis_count() const;

  std::size_t dim;
  int bits;
  std::vector<Run> blocks;
  std::vector<float> typical_weights;  // positive
  std::vector<double> scales;          // their square roots; principal axes apply after these
};

// Throws UsageError unless `values` are whole rows of `dim` finite numbers. Returns their count.
std::size_t check_rows(std::string_view name, std::span<const float> values, std::size_t dim);

}  // namespace quadrat::knn
