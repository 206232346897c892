#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace quadrat {

using Bytes = std::vector<std::uint8_t>;

struct Size {
  int width = 0;
  int height = 0;

  std::size_t area() const { return static_cast<std::size_t>(width) * height; }
  bool operator==(const Size&) const = default;
};

// A rectangle in the pixels of the upright picture.
struct Region {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  Size size() const { return {width, height}; }
  bool empty() const { return width <= 0 || height <= 0; }
  auto operator<=>(const Region&) const = default;
};

// Empty if the two do not overlap.
Region intersection(const Region& a, const Region& b);

// The largest size of the same shape within `side` by `side`; never larger than `size`.
Size fit_within(Size size, int side);

// Upright 8-bit sRGB pixels, row by row without padding.
struct Image {
  Size size;
  Bytes rgb;    // three values a pixel
  Bytes valid;  // one value a pixel, 0 where there is no data; empty if every pixel is valid
};

// The whole tiles of a picture, from its top left. A cell is a tile's row-major number.
struct TileGrid {
  TileGrid(Size picture, int tile_size)
      : tile_size(tile_size),
        columns(picture.width / tile_size),
        rows(picture.height / tile_size) {}

  std::size_t cells() const { return static_cast<std::size_t>(columns) * rows; }
  Region region(std::uint32_t cell) const {
    const auto number = static_cast<int>(cell);
    return {number % columns * tile_size, number / columns * tile_size, tile_size, tile_size};
  }

  int tile_size;
  int columns;
  int rows;
};

}  // namespace quadrat
