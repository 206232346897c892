#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "protocol/requests/drawings.h"
#include "quadrat/base/image.h"

namespace quadrat::render {

using Mark = requests::CellMark;

struct Cell {
  Image picture;        // may be empty
  std::string caption;  // up to two lines; the second is fainter
  Mark mark = Mark::none;
  requests::Outline outline;
};

constexpr std::size_t kMostCells = 2000;

// Lays pictures out in reading order. `cell(i, side)` is asked for each in turn, and should give a
// picture within `side` pixels; another is scaled to fit.
Image contact_sheet(std::size_t count, const std::function<Cell(std::size_t, int side)>& cell);

// The middle squares of some pictures in reading order, as one square.
Image mosaic(std::size_t count, int side, const std::function<Image(std::size_t)>& picture);

}  // namespace quadrat::render
