#include "worker/video/glimpse.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "worker/video/alignment.h"

namespace quadrat::video {
namespace {

constexpr int kWidth = Glimpse::kWidth;
constexpr int kHeight = Glimpse::kHeight;
constexpr int kPixels = kWidth * kHeight;
using Plane = Glimpse::Plane;
using Field = std::array<float, kPixels>;

constexpr int kFlat = Glimpse::kFlat;
constexpr float kPatternStrength = 40;
constexpr float kEdgeSteps = 4;  // to a grey level
constexpr float kNoise = 0.6F;   // grey levels

// Motion is searched for block by block, up to this far.
constexpr int kBlockWidth = 16;
constexpr int kBlockHeight = 8;
constexpr int kReachX = 10;
constexpr int kReachY = 5;
constexpr int kPaddedWidth = kWidth + 2 * kReachX;
using Padded = std::array<std::uint8_t, kPaddedWidth*(kHeight + 2 * kReachY)>;

// Correlations of patterns, once aligned.
constexpr double kTrace = 0.27;
constexpr double kSameView = 0.55;

// What lies between the black bars of a picture that was boxed to fit its frame. Their edges would
// be the strongest of all, and the same in every shot.
Window inside_bars(const Plane& luma) {
  constexpr int kBlack = 20;
  std::array<std::uint8_t, kWidth> columns{};
  std::array<std::uint8_t, kHeight> rows{};
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      columns[x] = std::max(columns[x], luma[y * kWidth + x]);
      rows[y] = std::max(rows[y], luma[y * kWidth + x]);
    }
  }
  const auto bar = [](std::span<const std::uint8_t> brightest) {
    const int length = static_cast<int>(brightest.size());
    for (int i = 0; i < length * 2 / 5; ++i) {
      // The line where a bar ends is part black.
      if (std::max(brightest[i], brightest[length - 1 - i]) > kBlack) return i > 0 ? i + 1 : 0;
    }
    return 0;
  };
  return {bar(columns), bar(rows), kWidth - bar(columns), kHeight - bar(rows)};
}

// The mean of 5 by 5 pixels, with the border repeated.
Field local_mean(const Field& field) {
  Field columns{};
  for (int y = 0; y < kHeight; ++y) {
    for (int dy = -2; dy <= 2; ++dy) {
      const float* row = &field[std::clamp(y + dy, 0, kHeight - 1) * kWidth];
      for (int x = 0; x < kWidth; ++x) columns[y * kWidth + x] += row[x];
    }
  }
  Field mean{};
  for (int y = 0; y < kHeight; ++y) {
    std::array<float, kWidth + 4> row{};
    std::copy_n(&columns[y * kWidth], kWidth, &row[2]);
    row[0] = row[1] = row[2];
    row[kWidth + 3] = row[kWidth + 2] = row[kWidth + 1];
    for (int x = 0; x < kWidth; ++x) {
      mean[y * kWidth + x] = (row[x] + row[x + 1] + row[x + 2] + row[x + 3] + row[x + 4]) / 25;
    }
  }
  return mean;
}

// Luma less its local mean; 0 in the bars.
Field edges_of(const Plane& luma, const Window& inside) {
  Field filled{};
  for (int y = 0; y < kHeight; ++y) {
    const std::uint8_t* row = &luma[std::clamp(y, inside.top, inside.bottom - 1) * kWidth];
    for (int x = 0; x < kWidth; ++x) {
      filled[y * kWidth + x] = row[std::clamp(x, inside.left, inside.right - 1)];
    }
  }
  const Field background = local_mean(filled);
  Field edges{};
  for (int y = inside.top; y < inside.bottom; ++y) {
    for (int i = y * kWidth + inside.left; i < y * kWidth + inside.right; ++i) {
      edges[i] = filled[i] - background[i];
    }
  }
  return edges;
}

float mean_difference(const Plane& a, const Plane& b) {
  int sum = 0;
  for (int i = 0; i < kPixels; ++i) sum += std::abs(a[i] - b[i]);
  return static_cast<float>(sum) / kPixels;
}

int block_difference(const std::uint8_t* a, const std::uint8_t* b, int b_stride) {
  int sum = 0;
  for (int y = 0; y < kBlockHeight; ++y, a += kWidth, b += b_stride) {
    for (int x = 0; x < kBlockWidth; ++x) sum += std::abs(a[x] - b[x]);
  }
  return sum;
}

int block_strength(const std::uint8_t* block) {
  std::array<std::uint8_t, kBlockWidth> flat{};
  flat.fill(kFlat);
  return block_difference(block, flat.data(), 0);
}

// The mean difference that remains when each block of `a` is matched with its likeness in `b`.
float unexplained(const Plane& a, const Plane& b) {
  Padded padded;
  padded.fill(kFlat);
  for (int y = 0; y < kHeight; ++y) {
    std::copy_n(&b[y * kWidth], kWidth, &padded[(y + kReachY) * kPaddedWidth + kReachX]);
  }
  int sum = 0;
  for (int y = 0; y < kHeight; y += kBlockHeight) {
    for (int x = 0; x < kWidth; x += kBlockWidth) {
      int best = std::numeric_limits<int>::max();
      for (int dy = 0; dy <= 2 * kReachY; ++dy) {
        for (int dx = 0; dx <= 2 * kReachX; ++dx) {
          const std::uint8_t* there = &padded[(y + dy) * kPaddedWidth + x + dx];
          best = std::min(best, block_difference(&a[y * kWidth + x], there, kPaddedWidth));
        }
      }
      sum += best;
    }
  }
  return static_cast<float>(sum) / kPixels;
}

float mean_strength(const Plane& pattern) {
  int sum = 0;
  for (const int value : pattern) sum += std::abs(value - kFlat);
  return static_cast<float>(sum) / kPixels;
}

}  // namespace

Glimpse::Glimpse(const Plane& luma, const Plane& blue, const Plane& red)
    : luma_(luma), blue_(blue), red_(red) {
  const double mean = std::accumulate(luma.begin(), luma.end(), 0) / double{kPixels};
  const double square = std::inner_product(luma.begin(), luma.end(), luma.begin(), 0);
  brightness_ = mean;
  contrast_ = std::sqrt(std::max(0.0, square / kPixels - mean * mean));

  const Window inside = inside_bars(luma);
  filled_ = static_cast<float>(inside.area()) / kPixels;
  const Field edges = edges_of(luma, inside);
  Field magnitude{};
  int total = 0;
  for (int i = 0; i < kPixels; ++i) {
    edges_[i] = static_cast<std::int16_t>(kEdgeSteps * edges[i]);
    magnitude[i] = std::abs(edges[i]);
    total += std::abs(edges_[i]);
  }
  energy_ = static_cast<float>(Window{}.dot({edges_, {}}, {edges_, {}}));
  // The floor keeps noise in flat areas from being raised to the strength of real edges.
  const float floor = kNoise + 0.25F * total / (kEdgeSteps * inside.area());
  const Field activity = local_mean(magnitude);
  for (int i = 0; i < kPixels; ++i) {
    const float value = kFlat + 0.5F + kPatternStrength * edges[i] / (activity[i] + floor);
    pattern_[i] = static_cast<std::uint8_t>(std::clamp(value, 0.0F, 255.0F));
  }
}

bool Glimpse::is_blank() const {
  return contrast_ < 2.5F && (brightness_ < 26 || brightness_ > 226);
}

float difference(const Glimpse& a, const Glimpse& b) {
  return mean_difference(a.luma_, b.luma_) + mean_difference(a.blue_, b.blue_) +
         mean_difference(a.red_, b.red_);
}

float novelty(const Glimpse& a, const Glimpse& b) {
  constexpr float kLeastStrength = 4;
  const float filled = std::max(a.filled_, b.filled_);
  const float strength = (mean_strength(a.pattern_) + mean_strength(b.pattern_)) / filled;
  const float structure =
      (unexplained(a.pattern_, b.pattern_) + unexplained(b.pattern_, a.pattern_)) /
      (2 * filled * (strength + kLeastStrength));
  // Brightness says nothing, being a matter of exposure, unless there is no structure to go by.
  const float flatness = std::max(0.0F, 1 - strength / kLeastStrength);
  const float colour = mean_difference(a.blue_, b.blue_) + mean_difference(a.red_, b.red_) +
                       flatness * std::abs(a.brightness_ - b.brightness_);
  const float nearby = structure + std::min(colour / (150 * filled), 0.5F);
  constexpr float kInDoubt = 0.3F;
  if (nearby < kInDoubt) return nearby;

  // A fast pan takes blocks beyond their reach. Bars and captions agree without any move.
  const auto [shift, correlation] = align(a.pattern_, b.pattern_);
  const bool has_moved = std::abs(shift.dx) > 2 || std::abs(shift.dy) > 2;
  if (!has_moved || correlation < kSameView) return nearby;
  return std::min(nearby, static_cast<float>(0.65 * (1 - correlation)));
}

float displacement(const Glimpse& a, const Glimpse& b) {
  constexpr int kLeastStrength = 8 * kBlockWidth * kBlockHeight;
  std::vector<float> changes;
  for (int y = 0; y < kHeight; y += kBlockHeight) {
    for (int x = 0; x < kWidth; x += kBlockWidth) {
      const std::uint8_t* here = &a.pattern_[y * kWidth + x];
      const std::uint8_t* there = &b.pattern_[y * kWidth + x];
      const int strength = block_strength(here) + block_strength(there);
      if (strength < kLeastStrength) continue;
      changes.push_back(static_cast<float>(block_difference(here, there, kWidth)) / strength);
    }
  }
  if (changes.size() < 4) return 0;
  const auto quartile = changes.begin() + std::ssize(changes) / 4;
  std::ranges::nth_element(changes, quartile);
  return *quartile;
}

Glimpse::Mixture as_mixture(const Glimpse& middle, const Glimpse& a, const Glimpse& b) {
  const auto moved = [&](const Glimpse& end) {
    const Alignment found = align(middle.pattern_, end.pattern_);
    return Moved{end.edges_, found.correlation > kTrace ? found.shift : Shift{}};
  };
  const Moved m{middle.edges_, {}};
  const Moved x = moved(a);
  const Moved y = moved(b);
  const Window common = Window{}.seen_at(x.by).seen_at(y.by);
  if (3 * common.area() < kPixels) return {};

  const double xx = common.dot(x, x);
  const double yy = common.dot(y, y);
  const double xy = common.dot(x, y);
  const double mm = common.dot(m, m);
  const double mx = common.dot(m, x);
  const double my = common.dot(m, y);
  const double span = xx - 2 * xy + yy;  // |y - x|²
  if (span <= 0) return {};
  const double share = (my - mx - xy + xx) / span;
  const double left = std::max(0.0, mm - 2 * mx + xx - share * share * span);
  return {static_cast<float>(share), static_cast<float>(std::sqrt(left / span)),
          static_cast<float>(2 * mm / (xx + yy)), static_cast<float>(common.correlation(x, y))};
}

}  // namespace quadrat::video
