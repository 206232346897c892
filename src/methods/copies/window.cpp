#include "methods/copies/window.h"

#include <set>

#include "methods/copies/overlay.h"

namespace quadrat::copies {
namespace {

constexpr int kWindowSide = 320;
constexpr float kFinestRead = 2.5F;  // pixels of the other picture to one of the window
constexpr float kSnap = 0.15F;       // pixels
constexpr int kFinestFrequency = 6;
constexpr int kBlockArea = kBlockSide * kBlockSide;

// From the positions in a region to those in its picture.
Affine from_region(const Region& region, Size picture) {
  const auto width = static_cast<float>(picture.width);
  const auto height = static_cast<float>(picture.height);
  return {region.width / width, 0, region.x / width, 0, region.height / height, region.y / height};
}

// The whole pixels around the image of the unit square.
Region bounding_region(const Affine& map, Size picture, int margin) {
  const auto span = [&](float origin, float a, float b, int length) {
    const float low = origin + std::min(a, 0.0F) + std::min(b, 0.0F);
    const float high = origin + std::max(a, 0.0F) + std::max(b, 0.0F);
    const int first = static_cast<int>(std::floor(low * length)) - margin;
    return std::pair(first, static_cast<int>(std::ceil(high * length)) + margin - first);
  };
  const auto [x, width] = span(map.x0, map.xx, map.xy, picture.width);
  const auto [y, height] = span(map.y0, map.yx, map.yy, picture.height);
  return intersection({x, y, width, height}, {0, 0, picture.width, picture.height});
}

// Within `shared`, and on JPEG's grid of blocks.
Region window_around(Point centre, const Region& shared, Size picture) {
  const auto span = [](float middle, int low, int length) {
    const int side = std::min(kWindowSide, length);
    const int first = std::clamp(static_cast<int>(middle) - side / 2, low, low + length - side);
    return std::pair(first / kBlockSide * kBlockSide, side);
  };
  const auto [x, width] = span(centre.x * picture.width, shared.x, shared.width);
  const auto [y, height] = span(centre.y * picture.height, shared.y, shared.height);
  return {x, y, width, height};
}

// Cropping, mirroring and quarter turns keep pixels whole, which no estimate is exact enough to
// show.
Affine snapped(const Affine& map, Size own, Size other) {
  const Affine found = in_pixels(map, own, other);
  const Point middle{std::floor(own.width / 2.0F), std::floor(own.height / 2.0F)};
  Affine whole{std::round(found.xx), std::round(found.xy), 0,
               std::round(found.yx), std::round(found.yy), 0};
  const Point turned = whole(middle);
  whole.x0 = std::round(found(middle).x - turned.x);
  whole.y0 = std::round(found(middle).y - turned.y);
  const Point end{static_cast<float>(own.width), static_cast<float>(own.height)};
  for (const Point corner : {Point{0, 0}, Point{end.x, 0}, Point{0, end.y}, end}) {
    if (distance(whole(corner), found(corner)) > kSnap) return map;
  }
  return from_pixels(other).after(whole).after(from_pixels(own).inverse());
}

// At black or white, in any of the three colours, a pixel has left its lattice.
bool is_clipped(const Image& image, Point at) {
  const auto [width, height] = image.size;
  const int x = std::clamp(static_cast<int>(at.x * width), 0, width - 1);
  const int y = std::clamp(static_cast<int>(at.y * height), 0, height - 1);
  const std::uint8_t* pixel = &image.rgb[3 * (static_cast<std::size_t>(y) * width + x)];
  return std::any_of(pixel, pixel + 3, [](int level) { return level == 0 || level == 255; });
}

// 1 for each pixel of `own` at which either picture is clipped, else 0.
Channel clipping_of(const Image& own, const Image& other, const Affine& map) {
  Channel clipping(own.size);
  for (int y = 0; y < own.size.height; ++y) {
    for (int x = 0; x < own.size.width; ++x) {
      const Point here = clipping.position(x, y);
      if (is_clipped(own, here) || is_clipped(other, map(here))) clipping.row(y)[x] = 1;
    }
  }
  return clipping;
}

Block levels_in(const Channel& channel, const Region& block) {
  Block levels;
  for (int y = 0; y < kBlockSide; ++y) {
    std::copy_n(channel.row(block.y + y) + block.x, kBlockSide, &levels[kBlockSide * y]);
  }
  return levels;
}

float colour_detail_of(const Image& own, const Image& other, const Affine& map) {
  constexpr float kRounding = 0.5F;
  const Channel own_redness = channel_of(own, kRedness);
  const Channel other_redness = channel_of(other, kRedness);
  float own_sum = kRounding * own.size.area();
  float other_sum = own_sum;
  for (int y = 1; y < own.size.height; ++y) {
    for (int x = 1; x < own.size.width; ++x) {
      const Point here = own_redness.position(x, y);
      const Point before = own_redness.position(x - 1, y - 1);
      if (!other_redness.holds(map(here), 1.5F)) continue;
      const float own_step = own_redness.row(y)[x] - own_redness.row(y - 1)[x - 1];
      const float other_step = other_redness.at(map(here)) - other_redness.at(map(before));
      own_sum += own_step * own_step;
      other_sum += other_step * other_step;
    }
  }
  return own_sum / other_sum;
}

}  // namespace

Point scale_of(const Affine& map, Size own, Size other) {
  const Affine pixels = in_pixels(map, own, other);
  return {std::hypot(pixels.xx, pixels.yx), std::hypot(pixels.xy, pixels.yy)};
}

Window::Window(const Picture& own, const Picture& other, const Affine& map, Point centre) {
  const Region region =
      window_around(centre, bounding_region(map.inverse(), own.size, 0), own.size);
  const Affine to_other = map.after(from_region(region, own.size));
  const Point scale = scale_of(map, own.size, other.size);
  const float reduction = std::max(1.0F, std::min(scale.x, scale.y) / kFinestRead);
  const Region others = bounding_region(to_other, other.size, static_cast<int>(8 * reduction));
  const Size reduced{static_cast<int>(others.width / reduction),
                     static_cast<int>(others.height / reduction)};
  if (std::min({region.width, region.height, reduced.width, reduced.height}) < kBlockSide) return;

  const Image own_pixels = own.read(region, region.size());
  const Image other_pixels = other.read(others, reduced);
  other_ = channel_of(other_pixels, kLuma);
  map_ = from_region(others, other.size).inverse().after(to_other);
  const Channel luma = channel_of(own_pixels, kLuma);
  Overlay overlay(luma, other_, map_, region.size().area());
  if (overlay.settle()) map_ = snapped(overlay.map, region.size(), reduced);
  overlay.map = map_;
  laid_on_ = warped(other_, map_, region.size());
  Channel toned = laid_on_;
  std::ranges::transform(toned.values, toned.values.begin(), overlay.tones());
  compare_blocks(luma, toned);
  find_lattice(luma, toned, clipping_of(own_pixels, other_pixels, map_), own.size);
  colour_detail_ = colour_detail_of(own_pixels, other_pixels, map_);
}

std::vector<Region> Window::shared_blocks(int left, int top) const {
  const auto is_shared = [&](int x, int y) {
    return other_.holds(map_(laid_on_.position(x, y)), 0);
  };
  constexpr int kLast = kBlockSide - 1;
  std::vector<Region> blocks;
  for (int y = top; y + kLast < laid_on_.size.height; y += kBlockSide) {
    for (int x = left; x + kLast < laid_on_.size.width; x += kBlockSide) {
      if (is_shared(x, y) && is_shared(x + kLast, y) && is_shared(x, y + kLast) &&
          is_shared(x + kLast, y + kLast)) {
        blocks.push_back({x, y, kBlockSide, kBlockSide});
      }
    }
  }
  return blocks;
}

void Window::compare_blocks(const Channel& own, const Channel& toned) {
  float difference = 0;
  for (const Region& block : shared_blocks(0, 0)) {
    const Block levels = levels_in(own, block);
    const Block laid_on = levels_in(laid_on_, block);
    const Block own_spectrum = spectrum_of(levels);
    const Block other_spectrum = spectrum_of(levels_in(toned, block));
    for (int i = 0; i < kBlockArea; ++i) {
      difference += std::abs(levels[i] - laid_on[i]);
      if (std::max(i % kBlockSide, i / kBlockSide) < kFinestFrequency) continue;
      own_squares_ += own_spectrum[i] * own_spectrum[i];
      other_squares_ += other_spectrum[i] * other_spectrum[i];
      products_ += own_spectrum[i] * other_spectrum[i];
    }
    pixels_ += kBlockArea;
  }
  if (pixels_ > 1) difference_ = difference / pixels_;
}

// The blocks of a JPEG that its orientation turns start at another corner of the picture.
void Window::find_lattice(const Channel& own, const Channel& toned, const Channel& clipping,
                          Size picture) {
  for (const int top : std::set{0, picture.height % kBlockSide}) {
    for (const int left : std::set{0, picture.width % kBlockSide}) {
      std::vector<Block> own_spectra;
      std::vector<Block> other_spectra;
      std::set<Block> seen;  // the blocks of a plain background would pass for a lattice
      for (const Region& block : shared_blocks(left, top)) {
        const Block levels = levels_in(own, block);
        if (levels_in(clipping, block) != Block{} || !seen.insert(levels).second) continue;
        own_spectra.push_back(spectrum_of(levels));
        other_spectra.push_back(spectrum_of(levels_in(toned, block)));
      }
      const auto lattice = Lattice::of(own_spectra);
      if (!lattice || (!lattice->is_tight() && left + top > 0)) continue;
      lattice_ = lattice;
      fit_ = lattice->fit(own_spectra, other_spectra);
      return;
    }
  }
}

float Window::sharpness() const { return products_ / other_squares_; }

bool Window::other_has_fine_detail() const {
  constexpr float kNoise = 0.6F;  // a mean square, in levels
  return other_squares_ > kNoise * pixels_;
}

float Window::detail_of_other_beyond() const {
  const Channel back = warped(laid_on_, map_.inverse(), other_.size);
  const Affine to_own = map_.inverse().after(from_pixels(other_.size));
  float sum = 0;
  float count = 1;
  for (int y = 0; y < back.size.height; ++y) {
    for (int x = 0; x < back.size.width; ++x) {
      if (!laid_on_.holds(to_own({1.0F * x, 1.0F * y}), Overlay::kMargin)) continue;
      const float lost = other_.row(y)[x] - back.row(y)[x];
      sum += lost * lost;
      ++count;
    }
  }
  return (sum / count) / (own_squares_ / pixels_);
}

}  // namespace quadrat::copies
