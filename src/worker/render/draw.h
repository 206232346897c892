#pragma once

// Drawing on an Image. What falls outside it is dropped.

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "quadrat/base/image.h"

namespace quadrat::render {

using Colour = std::array<std::uint8_t, 3>;

constexpr Colour kPaper{24, 26, 30};
constexpr Colour kInk{232, 234, 237};
constexpr Colour kFaintInk{150, 156, 166};

// From 0xRRGGBB.
constexpr Colour colour_of(std::uint32_t rgb) {
  return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
          static_cast<std::uint8_t>(rgb)};
}

Image make_canvas(Size size, Colour colour);

// `opacity` runs to 255.
void fill(Image& image, const Region& region, Colour colour, int opacity = 255);

// A smooth line with round ends, between two positions in pixels.
void draw_line(Image& image, std::array<double, 2> from, std::array<double, 2> to, double width,
               Colour colour);

// One line of plain text, ready to be drawn.
class Text {
 public:
  // `size` is the font's, in pixels. Text wider than `max_width` loses its middle.
  Text(std::string_view text, int size, int max_width);

  int width() const { return size_.width; }

  // (x, y) is the top left of the line.
  void draw(Image& image, int x, int y, Colour colour) const;

 private:
  void set(std::string_view text, int size);

  Size size_;
  int top_ = 0;  // of the ink, below the top of the line
  Bytes coverage_;
};

// As JPEG, PNG, WebP or TIFF, by the path's extension. Throws UsageError on another.
void save(const Image& image, const std::filesystem::path& path);

}  // namespace quadrat::render
