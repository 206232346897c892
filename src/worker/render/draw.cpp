#include "worker/render/draw.h"

#include <algorithm>
#include <fstream>
#include <string>

#include "base/files.h"
#include "base/text.h"
#include "quadrat/base/error.h"
#include "worker/media/encode.h"
#include "worker/media/vips.h"

namespace quadrat::render {
namespace {

using vips::VImage;

constexpr int kQuality = 90;
constexpr std::size_t kMostCharacters = 200;

void blend(Image& image, int x, int y, Colour colour, int opacity) {
  std::uint8_t* pixel = &image.rgb[3 * (static_cast<std::size_t>(y) * image.size.width + x)];
  for (int c = 0; c < 3; ++c)
    pixel[c] = (colour[c] * opacity + pixel[c] * (255 - opacity) + 127) / 255;
}

Region clip(const Region& region, const Image& image) {
  return intersection(region, {0, 0, image.size.width, image.size.height});
}

// `kept` characters of UTF-8 text, half from each end.
std::string without_middle(const std::string& text, std::size_t kept) {
  const char* start = text.c_str();
  const auto head = static_cast<glong>(kept / 2);
  const char* tail = g_utf8_offset_to_pointer(start + text.size(), head - static_cast<glong>(kept));
  return text.substr(0, g_utf8_offset_to_pointer(start, head) - start) + "…" + tail;
}

Bytes encode_as(const Image& image, const std::string& extension) {
  if (extension == ".jpg" || extension == ".jpeg") return media::encode_jpeg(image, kQuality);
  if (extension == ".png") return media::encode_png(image);
  if (extension == ".webp")
    return media::encode(media::to_vips(image), fmt::format(".webp[Q={}]", kQuality));
  if (extension == ".tif" || extension == ".tiff")
    return media::encode(media::to_vips(image), ".tif[compression=deflate]");
  throw UsageError("the name of a picture to write must end in .jpg, .png, .webp or .tif");
}

}  // namespace

Image make_canvas(Size size, Colour colour) {
  Image image{size, Bytes(size.area() * 3)};
  for (std::size_t i = 0; i < size.area(); ++i) std::ranges::copy(colour, &image.rgb[3 * i]);
  return image;
}

void fill(Image& image, const Region& region, Colour colour, int opacity) {
  const Region part = clip(region, image);
  for (int y = part.y; y < part.y + part.height; ++y) {
    for (int x = part.x; x < part.x + part.width; ++x) blend(image, x, y, colour, opacity);
  }
}

void draw_line(Image& image, std::array<double, 2> from, std::array<double, 2> to, double width,
               Colour colour) {
  const double dx = to[0] - from[0];
  const double dy = to[1] - from[1];
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      const double px = x + 0.5 - from[0];
      const double py = y + 0.5 - from[1];
      const double along = std::clamp((px * dx + py * dy) / (dx * dx + dy * dy + 1e-9), 0.0, 1.0);
      const double across = px - along * dx;
      const double down = py - along * dy;
      const double cover = (width + 1) / 2 - std::sqrt(across * across + down * down);
      if (cover > 0) blend(image, x, y, colour, static_cast<int>(255 * std::min(cover, 1.0)));
    }
  }
}

Text::Text(std::string_view text, int size, int max_width) {
  const std::string whole = as_printable(text);
  const auto length = static_cast<std::size_t>(g_utf8_strlen(whole.c_str(), -1));
  std::size_t kept = std::min(length, kMostCharacters);
  set(kept == length ? whole : without_middle(whole, kept), size);
  while (width() > max_width && kept > 0) {
    kept = std::min(kept - 1, kept * max_width / width());
    set(without_middle(whole, kept), size);
  }
}

void Text::set(std::string_view text, int size) {
  media::start_vips();
  const std::unique_ptr<char, decltype(&g_free)> markup(
      g_markup_escape_text(text.data(), static_cast<gssize>(text.size())),
      g_free);  // NOLINT(bugprone-suspicious-stringview-data-usage)
  try {
    const auto font = fmt::format("sans {}", size);
    const VImage ink =
        VImage::text(markup.get(), VImage::option()->set("font", font.c_str())->set("dpi", 72))
            .copy_memory();
    size_ = {ink.width(), ink.height()};
    top_ = ink.yoffset();
    const auto* values = static_cast<const std::uint8_t*>(ink.data());
    coverage_.assign(values, values + size_.area());
  } catch (const vips::VError&) {
    vips_error_clear();  // libvips refuses text that leaves no ink
    size_ = {};
  }
}

void Text::draw(Image& image, int x, int y, Colour colour) const {
  const Region part = clip({x, y + top_, size_.width, size_.height}, image);
  for (int row = part.y; row < part.y + part.height; ++row) {
    for (int column = part.x; column < part.x + part.width; ++column) {
      blend(image, column, row, colour, coverage_[(row - y - top_) * size_.width + column - x]);
    }
  }
}

void save(const Image& image, const std::filesystem::path& path) {
  const Bytes bytes = encode_as(image, fold_case(path.extension().string()));
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()),
             static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file) throw_system_error(path);
}

}  // namespace quadrat::render
