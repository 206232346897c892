#include "methods/copies/window.h"

#include <numeric>
#include <set>
#include <span>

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

Window::Colour colour_of(const Image& own, const Image& other, const Affine& map) {
  constexpr float kRounding = 0.5F;
  const Channel own_redness = channel_of(own, kRedness);
  const Channel other_redness = channel_of(other, kRedness);
  const float least = kRounding * own.size.area();
  Window::Colour own_sums{least, least};
  Window::Colour other_sums = own_sums;
  const auto add = [](Window::Colour& sums, float here, float before) {
    sums.detail += (here - before) * (here - before);
    sums.strength += here * before;
  };
  for (int y = 1; y < own.size.height; ++y) {
    for (int x = 1; x < own.size.width; ++x) {
      const Point here = map(own_redness.position(x, y));
      const Point before = map(own_redness.position(x - 1, y - 1));
      if (!other_redness.holds(here, 1.5F)) continue;
      add(own_sums, own_redness.row(y)[x], own_redness.row(y - 1)[x - 1]);
      add(other_sums, other_redness.at(here), other_redness.at(before));
    }
  }
  return {own_sums.detail / other_sums.detail, own_sums.strength / other_sums.strength};
}

// Of the block that starts at (x, y).
bool holds_at_corners(const auto& test, int x, int y) {
  constexpr int kLast = kBlockSide - 1;
  return test(x, y) && test(x + kLast, y) && test(x, y + kLast) && test(x + kLast, y + kLast);
}

float squared_difference(float a, float b) { return (a - b) * (a - b); }

// From the squared differences between each line of pixels and the next.
bool has_repeats(std::span<const float> steps) {
  constexpr float kNextToNothing = 0.4F;
  constexpr std::size_t kOneIn = 12;
  std::size_t repeats = 0;
  for (std::size_t i = 1; i + 1 < steps.size(); ++i) {
    if (steps[i] < kNextToNothing * std::min(steps[i - 1], steps[i + 1])) ++repeats;
  }
  return kOneIn * repeats > steps.size();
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
  own_ = channel_of(own_pixels, kLuma);
  Overlay overlay(own_, other_, map_, region.size().area());
  if (overlay.settle()) map_ = snapped(overlay.map, region.size(), reduced);
  overlay.map = map_;
  laid_on_ = warped(other_, map_, region.size());
  toned_ = laid_on_;
  std::ranges::transform(toned_.values, toned_.values.begin(), overlay.tones());
  compare_blocks();
  find_lattice(clipping_of(own_pixels, other_pixels, map_), own.size);
  colour_ = colour_of(own_pixels, other_pixels, map_);
}

std::vector<Region> Window::shared_blocks(int left, int top) const {
  const auto is_shared = [&](int x, int y) {
    return other_.holds(map_(laid_on_.position(x, y)), 0);
  };
  std::vector<Region> blocks;
  for (int y = top; y + kBlockSide <= laid_on_.size.height; y += kBlockSide) {
    for (int x = left; x + kBlockSide <= laid_on_.size.width; x += kBlockSide) {
      if (holds_at_corners(is_shared, x, y)) blocks.push_back({x, y, kBlockSide, kBlockSide});
    }
  }
  return blocks;
}

void Window::compare_blocks() {
  float difference = 0;
  for (const Region& block : shared_blocks(0, 0)) {
    const Block levels = levels_in(own_, block);
    const Block laid_on = levels_in(laid_on_, block);
    const Block own_spectrum = spectrum_of(levels);
    const Block other_spectrum = spectrum_of(levels_in(toned_, block));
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
void Window::find_lattice(const Channel& clipping, Size picture) {
  for (const int top : std::set{0, picture.height % kBlockSide}) {
    for (const int left : std::set{0, picture.width % kBlockSide}) {
      std::vector<Block> own_spectra;
      std::vector<Block> other_spectra;
      std::vector<Region> blocks;
      std::set<Block> seen;  // the blocks of a plain background would pass for a lattice
      for (const Region& block : shared_blocks(left, top)) {
        const Block levels = levels_in(own_, block);
        if (levels_in(clipping, block) != Block{} || !seen.insert(levels).second) continue;
        blocks.push_back(block);
        own_spectra.push_back(spectrum_of(levels));
        other_spectra.push_back(spectrum_of(levels_in(toned_, block)));
      }
      if (left + top == 0) unclipped_ = blocks;
      const auto lattice = Lattice::of(own_spectra);
      if (!lattice || (!lattice->is_tight() && left + top > 0)) continue;
      unclipped_ = blocks;
      lattice_ = lattice;
      fit_ = lattice->fit(own_spectra, other_spectra);
      return;
    }
  }
}

std::optional<Reproduction> Window::reproduction() const {
  Channel aliases(laid_on_.size);
  for (int y = 0; y < aliases.size.height; ++y) {
    for (int x = 0; x < aliases.size.width; ++x) {
      aliases.row(y)[x] = other_.at(map_(aliases.position(x, y))) - laid_on_.row(y)[x];
    }
  }
  return reproduce({own_, toned_, aliases}, shared_blocks(0, 0), unclipped_, lattice_);
}

float Window::sharpness() const { return products_ / other_squares_; }

bool Window::other_has_fine_detail() const {
  constexpr float kNoise = 0.6F;  // a mean square, in levels
  return other_squares_ > kNoise * pixels_;
}

Window::Beyond Window::detail_of_other_beyond() const {
  const Channel back = warped(laid_on_, map_.inverse(), other_.size);
  const Affine to_own = map_.inverse().after(from_pixels(other_.size));
  const auto is_inside = [&](int x, int y) {
    return laid_on_.holds(to_own({1.0F * x, 1.0F * y}), Overlay::kMargin);
  };
  std::vector<float> losses;  // the mean square in each block
  for (int y = 0; y + kBlockSide <= back.size.height; y += kBlockSide) {
    for (int x = 0; x + kBlockSide <= back.size.width; x += kBlockSide) {
      if (!holds_at_corners(is_inside, x, y)) continue;
      const Block levels = levels_in(other_, {x, y, kBlockSide, kBlockSide});
      const Block kept = levels_in(back, {x, y, kBlockSide, kBlockSide});
      losses.push_back(std::transform_reduce(levels.begin(), levels.end(), kept.begin(), 0.0F,
                                             std::plus(), squared_difference) /
                       kBlockArea);
    }
  }
  if (losses.empty()) return {};
  const float mean = std::reduce(losses.begin(), losses.end()) / losses.size();
  const float finest = own_squares_ / pixels_;
  return {mean / finest, (mean - median(losses)) / finest};
}

bool Window::other_repeats_lines() const {
  std::vector<float> across(other_.size.width);
  std::vector<float> down(other_.size.height);
  for (int y = 1; y < other_.size.height; ++y) {
    for (int x = 1; x < other_.size.width; ++x) {
      across[x] += squared_difference(other_.row(y)[x], other_.row(y)[x - 1]);
      down[y] += squared_difference(other_.row(y)[x], other_.row(y - 1)[x]);
    }
  }
  return has_repeats(across) && has_repeats(down);
}

}  // namespace quadrat::copies
