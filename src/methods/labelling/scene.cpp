#include "methods/labelling/scene.h"

#include <utility>

namespace quadrat::labelling {

Lattice::Lattice(int columns, int rows, const std::vector<std::uint32_t>& cells)
    : neighbours_(cells.size()) {
  constexpr std::array<std::pair<int, int>, kNeighbours> kSteps = {
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  std::vector<std::uint32_t> tile_at(static_cast<std::size_t>(columns) * rows, kNone);
  for (std::size_t tile = 0; tile < cells.size(); ++tile) tile_at[cells[tile]] = tile;
  for (std::size_t tile = 0; tile < cells.size(); ++tile) {
    for (std::size_t way = 0; way < kNeighbours; ++way) {
      const int x = static_cast<int>(cells[tile] % columns) + kSteps[way].first;
      const int y = static_cast<int>(cells[tile] / columns) + kSteps[way].second;
      const bool inside = x >= 0 && x < columns && y >= 0 && y < rows;
      neighbours_[tile][way] = inside ? tile_at[static_cast<std::size_t>(y) * columns + x] : kNone;
    }
  }
}

void Lattice::append(const Lattice& other) {
  const std::size_t first = size();
  for (Neighbours neighbours : other.neighbours_) {
    for (std::uint32_t& tile : neighbours) tile += tile == kNone ? 0 : first;
    neighbours_.push_back(neighbours);
  }
}

Matrix Lattice::mean_of_neighbours(const Matrix& values) const {
  Matrix means(values.rows, values.columns);
  for (std::size_t tile = 0; tile < size(); ++tile) {
    const float count = kNeighbours - std::ranges::count(neighbours_[tile], kNone);
    if (count == 0) std::ranges::copy(values[tile], means[tile].begin());
    for (const std::uint32_t other : neighbours_[tile]) {
      if (other == kNone) continue;
      for (std::size_t k = 0; k < values.columns; ++k) means[tile][k] += values[other][k] / count;
    }
  }
  return means;
}

Matrix Lattice::surroundings(const Matrix& values) const {
  Matrix near = mean_of_neighbours(values);
  const Matrix far = mean_of_neighbours(mean_of_neighbours(near));
  for (std::size_t i = 0; i < near.values.size(); ++i) {
    near.values[i] = (near.values[i] + far.values[i]) / 2;
  }
  return near;
}

}  // namespace quadrat::labelling
