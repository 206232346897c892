#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "methods/labelling/matrix.h"

namespace quadrat::labelling {

// Which cells of a grid hold a tile, and which tiles touch. Tiles are numbered in row-major order.
class Lattice {
 public:
  // East, south-east, south and south-west, then their opposites.
  static constexpr std::size_t kDirections = 4;
  static constexpr std::size_t kNeighbours = 2 * kDirections;
  static constexpr std::uint32_t kNone = 0xFFFFFFFF;
  using Neighbours = std::array<std::uint32_t, kNeighbours>;

  Lattice() = default;
  Lattice(int columns, int rows, const std::vector<std::uint32_t>& cells);

  // Adds the tiles of a grid that touches none of this one's.
  void append(const Lattice& other);

  std::size_t size() const { return neighbours_.size(); }
  const Neighbours& operator[](std::size_t tile) const { return neighbours_[tile]; }

  // For each tile, a weighted mean of the rows of the tiles up to three steps away.
  Matrix surroundings(const Matrix& values) const;

 private:
  Matrix mean_of_neighbours(const Matrix& values) const;

  std::vector<Neighbours> neighbours_;
};

// The tiles of a picture or key frame.
struct Scene {
  Lattice lattice() const { return {columns, rows, cells}; }

  int columns = 0;
  int rows = 0;
  std::vector<std::uint32_t> cells;  // those with data, ascending
  Matrix vectors;                    // a row for each, the extractors' vectors side by side
};

}  // namespace quadrat::labelling
