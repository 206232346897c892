#include "worker/render/sheet.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "quadrat/base/error.h"
#include "worker/media/pixels.h"
#include "worker/media/resize.h"
#include "worker/render/draw.h"

namespace quadrat::render {
namespace {

constexpr int kGap = 12;
constexpr int kFontSize = 13;
constexpr int kLineHeight = 17;
constexpr int kCaptionHeight = 2 * kLineHeight + 10;
constexpr int kInset = 8;
constexpr Colour kCard{38, 41, 47};

// A frame in the mark's colour, and its name for those who cannot tell the colours apart.
void draw_mark(Image& sheet, const Region& card, Mark mark) {
  constexpr std::pair<const char*, Colour> kStyles[] = {{"", kCard},
                                                        {"example", {255, 196, 61}},
                                                        {"like", {76, 201, 140}},
                                                        {"unlike", {255, 122, 110}}};
  constexpr int kBorder = 3;
  const auto& [name, colour] = kStyles[static_cast<int>(mark)];
  fill(sheet, {card.x - kBorder, card.y - kBorder, card.width + 2 * kBorder, kBorder}, colour);
  fill(sheet, {card.x - kBorder, card.y + card.height, card.width + 2 * kBorder, kBorder}, colour);
  fill(sheet, {card.x - kBorder, card.y, kBorder, card.height}, colour);
  fill(sheet, {card.x + card.width, card.y, kBorder, card.height}, colour);
  const Text label(name, kFontSize, card.width);
  fill(sheet, {card.x, card.y, label.width() + 2 * kInset - kBorder, kLineHeight + kBorder},
       colour);
  label.draw(sheet, card.x + kInset - kBorder, card.y, kPaper);
}

// Light on dark, so that it shows on any picture.
void draw_outline(Image& picture, const requests::Outline& outline) {
  const auto corner = [&](std::size_t i) {
    const auto [x, y] = outline[i % outline.size()];
    return std::array{x * picture.size.width, y * picture.size.height};
  };
  for (const auto& [width, colour] :
       {std::pair(4.5, kPaper), std::pair(2.5, Colour{255, 196, 61})}) {
    for (std::size_t i = 0; i < outline.size(); ++i)
      draw_line(picture, corner(i), corner(i + 1), width, colour);
  }
}

void draw_cell(Image& sheet, const Region& card, const Cell& cell) {
  const int side = card.width;
  fill(sheet, card, kCard);
  if (!cell.picture.rgb.empty()) {
    const Size size = media::scale_to_fit(cell.picture.size, {side, side});
    Image picture = media::resize(cell.picture, size);
    picture.valid.clear();
    draw_outline(picture, cell.outline);
    media::paste(picture, card.x + (side - size.width) / 2, card.y + (side - size.height) / 2,
                 sheet);
  }
  const auto lines = split(cell.caption, '\n');
  for (int i = 0; i < std::min<int>(lines.size(), 2); ++i) {
    Text(lines[i], kFontSize, side - 2 * kInset)
        .draw(sheet, card.x + kInset, card.y + side + 5 + i * kLineHeight,
              i == 0 ? kInk : kFaintInk);
  }
  if (cell.mark != Mark::none) draw_mark(sheet, card, cell.mark);
}

// About the shape of a screen, with as few empty places as that allows.
int column_count(int cells) {
  if (cells <= 5) return std::max(cells, 1);
  const int rows = static_cast<int>(std::lround(std::sqrt(cells / 2.0)));
  return (cells + rows - 1) / rows;
}

}  // namespace

Image contact_sheet(std::size_t count, const std::function<Cell(std::size_t, int side)>& cell) {
  if (count > kMostCells) {
    throw UsageError("a contact sheet holds at most {}", count_of(kMostCells, "picture"));
  }
  const auto cells = static_cast<int>(count);
  const int side = cells <= 200 ? 256 : 128;
  const Size step{side + kGap, side + kCaptionHeight + kGap};
  const int columns = column_count(cells);
  const int rows = std::max(1, (cells + columns - 1) / columns);
  Image sheet = make_canvas({columns * step.width + kGap, rows * step.height + kGap}, kPaper);
  if (cells == 0) Text("Nothing to show", kFontSize, side).draw(sheet, kGap, kGap, kFaintInk);
  for (int i = 0; i < cells; ++i) {
    const Region card{kGap + i % columns * step.width, kGap + i / columns * step.height, side,
                      side + kCaptionHeight};
    draw_cell(sheet, card, cell(i, side));
  }
  return sheet;
}

Image mosaic(std::size_t count, int side, const std::function<Image(std::size_t)>& picture) {
  constexpr int kSeam = 2;
  const auto across = static_cast<int>(std::ceil(std::sqrt(count)));
  const int step = (side + kSeam) / across;
  Image whole = make_canvas({side, side}, kCard);
  for (int i = 0; std::cmp_less(i, count); ++i) {
    const Image part = picture(i);
    if (part.rgb.empty()) continue;
    const auto [width, height] = part.size;
    const int least = std::min(width, height);
    const Image middle =
        media::crop(part, {(width - least) / 2, (height - least) / 2, least, least});
    Image square = media::resize(middle, {step - kSeam, step - kSeam});
    square.valid.clear();
    media::paste(square, i % across * step, i / across * step, whole);
  }
  return whole;
}

}  // namespace quadrat::render
