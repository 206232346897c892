#include "methods/knn/kd_order.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/monitored_for.h"
#include "methods/knn/segment.h"

namespace quadrat::knn {
namespace {

struct Entry {
  float key = 0;
  std::uint32_t number = 0;
};

using Cell = std::span<Entry>;

// The middle, moved to where it parts whole children of the smallest node that holds `size`.
std::size_t split_position(std::size_t size) {
  std::size_t child = size > kLeafSize ? kLeafSize : kGroupSize;
  while (child * kFanout < size) child *= kFanout;
  return divide_up(size, child) / 2 * child;
}

class Splitter {
 public:
  Splitter(std::span<const float> points, std::size_t stride) : points_(points), stride_(stride) {}

  std::array<Cell, 2> split(Cell cell) const {
    const std::size_t axis = widest_axis(cell);
    for (Entry& entry : cell) entry.key = point(entry)[axis];
    const std::size_t middle = split_position(cell.size());
    std::ranges::nth_element(cell, cell.begin() + middle, {}, &Entry::key);
    return {cell.first(middle), cell.subspan(middle)};
  }

  void split_fully(Cell cell) const {
    if (cell.size() <= kGroupSize) return;
    for (const Cell half : split(cell)) split_fully(half);
  }

 private:
  const float* point(const Entry& entry) const { return &points_[entry.number * stride_]; }

  std::size_t widest_axis(Cell cell) const {
    constexpr std::size_t kSamples = 256;
    const std::size_t axes = std::min(stride_, kBoxAxes);
    const float* base = point(cell.front());
    std::array<float, kBoxAxes> sums{};
    std::array<float, kBoxAxes> squares{};
    float count = 0;
    for (std::size_t i = 0; i < cell.size(); i += divide_up(cell.size(), kSamples), ++count) {
      const float* values = point(cell[i]);
      for (std::size_t axis = 0; axis < axes; ++axis) {
        const float value = values[axis] - base[axis];
        sums[axis] += value;
        squares[axis] += value * value;
      }
    }
    for (std::size_t axis = 0; axis < axes; ++axis)
      squares[axis] -= sums[axis] * sums[axis] / count;
    return std::max_element(squares.begin(), squares.begin() + axes) - squares.begin();
  }

  std::span<const float> points_;
  std::size_t stride_;
};

}  // namespace

void kd_order(std::span<const float> points, std::size_t stride, std::span<std::uint32_t> order,
              int threads, const Monitor& monitor) {
  std::vector<Entry> entries(order.size());
  for (std::uint32_t i = 0; i < entries.size(); ++i) entries[i].number = i;

  // Level by level until a cell fits in the cache; then depth first.
  constexpr std::size_t kSmallCell = 8192;
  const Splitter splitter(points, stride);
  for (std::vector<Cell> cells{entries}; !cells.empty();) {
    std::vector<Cell> halves(2 * cells.size());
    monitored_for(cells.size(), threads, monitor, [&](std::size_t i, const Monitor&) {
      if (cells[i].size() <= kSmallCell) {
        splitter.split_fully(cells[i]);
      } else {
        std::ranges::copy(splitter.split(cells[i]), &halves[2 * i]);
      }
    });
    std::erase_if(halves, [](Cell cell) { return cell.empty(); });
    cells = std::move(halves);
  }
  std::ranges::transform(entries, order.begin(), &Entry::number);
}

}  // namespace quadrat::knn
