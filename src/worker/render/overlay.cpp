#include <algorithm>
#include <cmath>

#include "worker/media/pixels.h"
#include "worker/render/labels.h"

namespace quadrat::render {
namespace {

using labelling::kNoLabel;
using labelling::Label;

constexpr int kLargestSide = 4096;
constexpr int kSmallestWidth = 320;  // room for a legend
constexpr int kTint = 96;

void tint(Image& image, Size picture, const LabelMap& map) {
  const TileGrid& grid = map.grid;
  const double across = 1.0 * grid.tile_size * image.size.width / picture.width;
  const double down = 1.0 * grid.tile_size * image.size.height / picture.height;
  const int line = std::min(2, static_cast<int>(across / 6));
  const auto label_at = [&](int column, int row) {
    const bool inside = column >= 0 && column < grid.columns && row >= 0 && row < grid.rows;
    return inside ? map.labels[static_cast<std::size_t>(row) * grid.columns + column] : kNoLabel;
  };
  const auto edge = [](int index, double step) {
    return static_cast<int>(std::lround(index * step));
  };
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const Label label = label_at(column, row);
      if (label == kNoLabel) continue;
      const Colour colour = colour_of(map.classes[label].colour);
      const int x = edge(column, across);
      const int y = edge(row, down);
      const int width = edge(column + 1, across) - x;
      const int height = edge(row + 1, down) - y;
      fill(image, {x, y, width, height}, colour, kTint);
      if (label_at(column - 1, row) != label) fill(image, {x, y, line, height}, colour);
      if (label_at(column + 1, row) != label)
        fill(image, {x + width - line, y, line, height}, colour);
      if (label_at(column, row - 1) != label) fill(image, {x, y, width, line}, colour);
      if (label_at(column, row + 1) != label)
        fill(image, {x, y + height - line, width, line}, colour);
    }
  }
}

// The classes that occur, flowing like words.
Image legend(int width, const LabelMap& map) {
  const std::vector<float> shares = labelling::shares_of(map.labels, map.classes.size());
  const int em = std::max(14, width / 80);
  Image strip = make_canvas({width, 3 * em}, kPaper);
  int x = em;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (shares[i] == 0) continue;
    const Text name(map.classes[i].name, em, width - 8 * em);
    const Text share(fmt::format("{:.1f}%", 100 * shares[i]), em, width);
    const int length = 2 * em + name.width() + share.width();
    if (x > em && x + length > width - em) {
      Image taller = make_canvas({width, strip.size.height + 2 * em}, kPaper);
      media::paste(strip, 0, 0, taller);
      strip = std::move(taller);
      x = em;
    }
    const int y = strip.size.height - 2 * em;
    fill(strip, {x - 1, y - 1, em + 2, em + 2}, kFaintInk);
    fill(strip, {x, y, em, em}, colour_of(map.classes[i].colour));
    name.draw(strip, x + 3 * em / 2, y - em / 8, kInk);
    share.draw(strip, x + 2 * em + name.width(), y - em / 8, kFaintInk);
    x += length + 3 * em / 2;
  }
  return strip;
}

}  // namespace

LabelMap::LabelMap(TileGrid grid, std::vector<Label> labels,
                   std::vector<labelling::TileClass> classes)
    : grid(grid), labels(std::move(labels)), classes(std::move(classes)) {
  const auto is_known = [&](Label label) {
    return label == kNoLabel || label < this->classes.size();
  };
  if (this->labels.size() != grid.cells() || !std::ranges::all_of(this->labels, is_known)) {
    throw Error("the labels do not fit the picture's {} × {} tiles; it may have changed",
                grid.columns, grid.rows);
  }
}

Image overlay(media::PixelSource& source, const LabelMap& map) {
  Image picture = source.overview(kLargestSide);
  picture.valid.clear();
  tint(picture, source.info().size, map);
  const int width = std::max(picture.size.width, kSmallestWidth);
  const Image strip = legend(width, map);
  Image result = make_canvas({width, picture.size.height + strip.size.height}, kPaper);
  media::paste(picture, 0, 0, result);
  media::paste(strip, 0, picture.size.height, result);
  return result;
}

}  // namespace quadrat::render
