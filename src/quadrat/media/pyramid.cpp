#include "quadrat/media/pyramid.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "quadrat/media/pixels.h"
#include "quadrat/media/windows.h"

namespace quadrat::media {
namespace {

constexpr int kSummarySide = 2048;
constexpr int kLeastSpread = 12;

int divide_up(int length, int factor) { return (length + factor - 1) / factor; }

int round_up(int length, int factor) { return divide_up(length, factor) * factor; }

// The whole pixels that a box touches, widened to multiples of `factor`.
Region cover(const Box& box, int factor, Size size) {
  const int x = static_cast<int>(box.x) / factor * factor;
  const int y = static_cast<int>(box.y) / factor * factor;
  const int right = round_up(static_cast<int>(std::ceil(box.x + box.width)), factor);
  const int bottom = round_up(static_cast<int>(std::ceil(box.y + box.height)), factor);
  return intersection({x, y, right - x, bottom - y}, {0, 0, size.width, size.height});
}

// The box in the pixels of `region` after they were reduced by `factor`.
Box relative(const Box& box, const Region& region, int factor) {
  return {(box.x - region.x) / factor, (box.y - region.y) / factor, box.width / factor,
          box.height / factor};
}

double reduction(const Box& box, Size out) {
  return std::min(box.width / out.width, box.height / out.height);
}

// The power of two by which windows are reduced. Where it can, it leaves as much again to the last
// filter, which hides their seams.
int first_factor(double reduction) {
  if (reduction < 4) return reduction < 2 ? 1 : 2;
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(reduction / 2)));
}

// How many levels the pixels with data span in the channel that varies most; negative if none has.
int spread_of(const Image& image) {
  std::array low{255, 255, 255};
  std::array high{0, 0, 0};
  for (std::size_t i = 0; i < image.rgb.size(); ++i) {
    if (!image.valid.empty() && image.valid[i / 3] == 0) continue;
    low[i % 3] = std::min<int>(low[i % 3], image.rgb[i]);
    high[i % 3] = std::max<int>(high[i % 3], image.rgb[i]);
  }
  return std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
}

}  // namespace

Image Pyramid::read(Region region, Size out) {
  const auto box_in = [&](const Level& level) {
    const double across = 1.0 * level.size.width / info_.size.width;
    const double down = 1.0 * level.size.height / info_.size.height;
    return Box{region.x * across, region.y * down, region.width * across, region.height * down};
  };
  // The tolerance admits a level that is one rounded pixel short.
  const auto suffices = [&](const Level& level) {
    return reduction(box_in(level), out) >= 0.99 * level.headroom;
  };
  std::size_t level = out == region.size() ? 0 : levels_.size() - 1;
  while (level > 0 && !suffices(levels_[level])) --level;
  Image image = read_level(level, box_in(levels_[level]), out);
  profile_.to_srgb(image);
  settle_mask(image);
  return image;
}

Image Pyramid::overview(int side) {
  Image image = PixelSource::overview(side);
  if (info_.rendering.empty()) return image;
  if (const int spread = spread_of(image); spread > 0 && spread < kLeastSpread) {
    info_.warnings = {
        fmt::format("it is nearly flat as shown ({}); --range sets the values of black and white",
                    info_.rendering)};
  }
  return image;
}

Image Pyramid::read_level(std::size_t level, Box box, Size out) {
  const Size size = levels_[level].size;
  const Region region = cover(box, 1, size);
  const int factor = first_factor(reduction(box, out));
  if (region.size() == size && size != out && size.area() <= kWindowPixels) {
    // Kept, since a model asks for the same pixels at another size.
    Image& whole = levels_[level].kept;
    if (whole.rgb.empty()) whole = decode(level, region);
    return resize(whole, box, out);
  }
  if (region.size().area() <= kWindowPixels || factor == 1) {
    Image image = decode_or_recall(level, region);
    return image.size == out ? std::move(image) : resize(image, relative(box, region, 1), out);
  }
  const auto summary_factor = static_cast<int>(
      std::bit_ceil<unsigned>(divide_up(std::max(size.width, size.height), kSummarySide)));
  if (level + 1 == levels_.size() && factor >= summary_factor) {
    const Region all{0, 0, size.width, size.height};
    if (summary_.rgb.empty()) summary_ = decode_reduced(level, all, summary_factor);
    return resize(summary_, relative(box, all, summary_factor), out);
  }
  const Region wider = cover(box, factor, size);
  return resize(decode_reduced(level, wider, factor), relative(box, wider, factor), out);
}

// A viewer asks for many small parts, and a file that is stored in rows would be read from its top
// for each. From the second such part, the whole level is kept.
Image Pyramid::decode_or_recall(std::size_t level, const Region& region) {
  Level& own = levels_[level];
  const bool has_rows = own.block.width == own.size.width || own.block.height == own.size.height;
  const bool is_small_part = 2 * region.size().area() < own.size.area();
  if (has_rows && is_small_part && own.size.area() <= kWindowPixels && ++own.parts_read == 2) {
    own.kept = decode(level, {0, 0, own.size.width, own.size.height});
  }
  return own.kept.rgb.empty() ? decode(level, region) : crop(own.kept, region);
}

Image Pyramid::decode_reduced(std::size_t level, const Region& region, int factor) {
  const auto reduced = [&](Size size) {
    return Size{divide_up(size.width, factor), divide_up(size.height, factor)};
  };
  const Size block = levels_[level].block;
  const auto windows = cut_into_windows(
      region, {round_up(block.width, factor), round_up(block.height, factor)}, kWindowPixels);
  Image result = blank_image(reduced(region.size()));
  const auto read = [&](const Region& window) { return decode(level, window); };
  for_each_window(windows, options_.threads, read, [&](std::size_t i, const Image& pixels) {
    const Region& window = windows[i];
    const Size size = reduced(window.size());
    const Box box{0, 0, 1.0 * size.width * factor, 1.0 * size.height * factor};
    paste(resize(pixels, box, size), (window.x - region.x) / factor, (window.y - region.y) / factor,
          result);
    if (options_.on_progress) options_.on_progress((i + 1.0) / windows.size());
  });
  return result;
}

Image Photo::overview(int side) {
  Image image = Pyramid::overview(side);
  image.valid = Bytes();
  return image;
}

}  // namespace quadrat::media
