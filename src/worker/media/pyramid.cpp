#include "worker/media/pyramid.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>

#include "worker/media/reduction.h"

namespace quadrat::media {
namespace {

constexpr int kSummarySide = 2048;
constexpr int kLeastSpread = 12;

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

int summary_factor(Size size) {
  const int least = divide_up(std::max(size.width, size.height), kSummarySide);
  return static_cast<int>(std::bit_ceil<unsigned>(least));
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
  return as_shown(read_level(level, box_in(levels_[level]), out));
}

void Pyramid::scan(int unit, int threads, const UseWindow& use) {
  const Size block = levels_.front().block;
  std::optional<Reduction> summary;
  if (levels_.size() == 1 && info_.size.area() > kWindowPixels && summary_.rgb.empty()) {
    summary.emplace(whole(), block, summary_factor(info_.size));
  }
  decode_each(0, cut_into_windows(whole(), round_up(block, unit)), threads,
              [&](const Region& window, Image pixels) {
                if (summary) summary->add(window, pixels);
                use(window, as_shown(std::move(pixels)));
              });
  if (summary) summary_ = summary->take();
}

Image Pyramid::overview(int side) {
  Image image = PixelSource::overview(side);
  if (info_.rendering.empty()) return image;
  if (const int spread = spread_of(image); spread > 0 && spread < kLeastSpread) {
    warn(fmt::format("it is nearly flat as shown ({}); --range sets the values of black and white",
                     info_.rendering));
  }
  return image;
}

void Pyramid::warn(std::string warning) {
  if (std::ranges::count(info_.warnings, warning) == 0)
    info_.warnings.push_back(std::move(warning));
}

// In the order in which the file stores them, since going back means reading from its top again.
void Pyramid::decode_each(std::size_t level, std::vector<Region> windows, int threads,
                          const UseWindow& use) {
  const Size stored = orientation_.upright(levels_[level].size);
  std::ranges::stable_sort(
      windows, {}, [&](const Region& window) { return orientation_.stored(window, stored).y; });
  for_each_window(
      windows, threads, [&](const Region& window) { return decode_or_recall(level, window); }, use);
}

Image Pyramid::as_shown(Image decoded) const {
  profile_.to_srgb(decoded);
  settle_mask(decoded);
  return decoded;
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
  if (const int coarse = summary_factor(size); level + 1 == levels_.size() && factor >= coarse) {
    const Region all{0, 0, size.width, size.height};
    if (summary_.rgb.empty()) summary_ = decode_reduced(level, all, coarse);
    return resize(summary_, relative(box, all, coarse), out);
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
  Reduction reduced(region, levels_[level].block, factor);
  double done = 0;
  decode_each(level, reduced.windows(), options_.threads,
              [&](const Region& window, const Image& pixels) {
                reduced.add(window, pixels);
                if (options_.on_progress) options_.on_progress(++done / reduced.windows().size());
              });
  return reduced.take();
}

Image Photo::overview(int side) {
  Image image = Pyramid::overview(side);
  image.valid = Bytes();
  return image;
}

}  // namespace quadrat::media
