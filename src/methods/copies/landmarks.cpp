#include "methods/copies/landmarks.h"

#include <functional>
#include <numbers>
#include <numeric>
#include <optional>

#include "methods/copies/channel.h"

namespace quadrat::copies {
namespace {

// So coarse that a small, badly compressed copy still has all that is looked at.
constexpr float kWorkingArea = 80 * 80;
constexpr int kLevels = 8;
constexpr std::size_t kMostSpots = 44;
constexpr std::size_t kInnerSpots = 22;
constexpr float kRim = 6;           // pixels
constexpr float kPatchRadius = 5;   // in units of a spot's scale
constexpr float kLeastMargin = 2;   // likewise
constexpr float kFaintest = 0.05F;  // grey levels
constexpr int kGrid = 8;

using Patch = std::array<std::array<float, kGrid>, kGrid>;

float scale_of(float level) { return 1.2F * std::exp2(level / 3); }

struct Spot {
  Point position;
  float level = 0;
  float strength = 0;
};

std::vector<Channel> scale_space(const Image& picture) {
  std::vector<Channel> levels;
  levels.push_back(blurred(resized(channel_of(picture, kLuma), kWorkingArea), 1.1F));
  for (int level = 1; level < kLevels; ++level) {
    const float added = std::sqrt(std::pow(scale_of(level), 2) - std::pow(scale_of(level - 1), 2));
    levels.push_back(blurred(levels.back(), added));
  }
  return levels;
}

Channel hessian_response(const Channel& channel, float scale) {
  Channel response(channel.size);
  const float norm = scale * scale * scale * scale;
  for (int y = 1; y + 1 < channel.size.height; ++y) {
    const float* above = channel.row(y - 1);
    const float* here = channel.row(y);
    const float* below = channel.row(y + 1);
    float* out = response.row(y);
    for (int x = 1; x + 1 < channel.size.width; ++x) {
      const float xx = here[x - 1] + here[x + 1] - 2 * here[x];
      const float yy = above[x] + below[x] - 2 * here[x];
      const float xy = (above[x - 1] + below[x + 1] - above[x + 1] - below[x - 1]) / 4;
      out[x] = norm * std::abs(xx * yy - xy * xy);
    }
  }
  return response;
}

bool is_peak(const std::vector<Channel>& responses, int level, int x, int y) {
  const float value = responses[level].row(y)[x];
  for (const int other : {level, level - 1, level + 1}) {
    for (const int line : {y, y - 1, y + 1}) {
      const float* row = responses[other].row(line);
      if (std::max({row[x - 1], row[x], row[x + 1]}) > value) return false;
    }
  }
  return value > kFaintest * kFaintest;
}

// Of the parabola through three values, from the middle one.
float peak_offset(float before, float peak, float after) {
  const float curvature = 2 * peak - before - after;
  return curvature > 0 ? (after - before) / (2 * curvature) : 0;
}

Spot spot_at(const std::vector<Channel>& responses, int level, int x, int y) {
  const Channel& here = responses[level];
  const float peak = here.row(y)[x];
  const float exact_level =
      level + peak_offset(responses[level - 1].row(y)[x], peak, responses[level + 1].row(y)[x]);
  // Large spots are favoured, since more of them outlast shrinking and compression.
  return {here.position(x + peak_offset(here.row(y)[x - 1], peak, here.row(y)[x + 1]),
                        y + peak_offset(here.row(y - 1)[x], peak, here.row(y + 1)[x])),
          exact_level, std::sqrt(peak) * scale_of(exact_level)};
}

std::vector<Spot> find_spots(const std::vector<Channel>& levels) {
  std::vector<Channel> responses;
  responses.reserve(kLevels);
  for (int i = 0; i < kLevels; ++i) responses.push_back(hessian_response(levels[i], scale_of(i)));
  const auto [width, height] = levels.front().size;
  std::vector<Spot> spots;
  for (int level = 1; level + 1 < kLevels; ++level) {
    const int margin = static_cast<int>(kLeastMargin * scale_of(level));
    for (int y = margin; y < height - margin; ++y) {
      for (int x = margin; x < width - margin; ++x) {
        if (is_peak(responses, level, x, y)) spots.push_back(spot_at(responses, level, x, y));
      }
    }
  }
  return spots;
}

// Some places go to spots clear of the rim, which is what crops take and frames or padding drown.
std::vector<Spot> best_spots(const std::vector<Channel>& levels) {
  std::vector<Spot> spots = find_spots(levels);
  std::ranges::stable_sort(spots, std::greater(), &Spot::strength);
  std::vector<Spot> best;
  std::vector<Spot> others;
  for (const Spot& spot : spots) {
    const bool is_inner =
        levels[0].holds(spot.position, kRim + kPatchRadius * scale_of(spot.level));
    (is_inner && best.size() < kInnerSpots ? best : others).push_back(spot);
  }
  best.insert(best.end(), others.begin(), others.end());
  best.resize(std::min(best.size(), kMostSpots));
  return best;
}

float grid_position(int i) { return (2 * i + 1.0F) / kGrid - 1; }

// The frame turned to face the brighter side of its patch.
Affine oriented(const Channel& channel, const Affine& frame) {
  Point moment;
  for (int row = 0; row < kGrid; ++row) {
    for (int column = 0; column < kGrid; ++column) {
      const Point p{grid_position(column), grid_position(row)};
      const float weight = 1 - p.x * p.x - p.y * p.y;
      if (weight <= 0) continue;
      const float value = weight * channel.at(frame(p));
      moment = {moment.x + value * p.x, moment.y + value * p.y};
    }
  }
  const float angle = std::atan2(moment.y, moment.x);
  return frame.after({std::cos(angle), -std::sin(angle), 0, std::sin(angle), std::cos(angle), 0});
}

// The cosine transform of each row, as a column.
Patch transform_rows(const Patch& patch) {
  static const Patch kCosines = [] {
    Patch cosines{};
    for (int k = 0; k < kGrid; ++k) {
      for (int i = 0; i < kGrid; ++i) {
        cosines[k][i] = std::cos(std::numbers::pi_v<float> * k * (i + 0.5F) / kGrid) /
                        std::sqrt(k == 0 ? kGrid : kGrid / 2.0F);
      }
    }
    return cosines;
  }();
  Patch result{};
  for (int k = 0; k < kGrid; ++k) {
    for (int row = 0; row < kGrid; ++row) {
      result[k][row] =
          std::inner_product(patch[row].begin(), patch[row].end(), kCosines[k].begin(), 0.0F);
    }
  }
  return result;
}

Patch spectrum_of(const Channel& channel, const Affine& frame) {
  Patch patch{};
  for (int row = 0; row < kGrid; ++row) {
    for (int column = 0; column < kGrid; ++column) {
      patch[row][column] = channel.at(frame({grid_position(column), grid_position(row)}));
    }
  }
  return transform_rows(transform_rows(patch));
}

// The look is the lowest frequencies, weighted so that each tells about as much.
std::optional<Landmark> landmark_at(const Channel& channel, const Affine& upright) {
  const Affine frame = oriented(channel, upright);
  const Patch spectrum = spectrum_of(channel, frame);
  // Mirroring negates the odd rows, so one of their values can choose between the two.
  const float mirror = spectrum[1][1] < 0 ? -1 : 1;
  std::array<float, std::tuple_size_v<Look>> values{};
  std::size_t count = 0;
  for (int frequency = 1; frequency < kGrid; ++frequency) {
    for (int v = 0; v <= frequency; ++v) {
      const int u = frequency - v;
      if (std::max(u, v) == kGrid - 1 || (u == 0 && v == 1)) continue;  // faint; zeroed by the turn
      values.at(count++) =
          spectrum[v][u] * std::sqrt(u * u + v * v + 0.0F) * (v % 2 == 1 ? mirror : 1);
    }
  }
  const float length =
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0F));
  if (length < kGrid * kFaintest) return std::nullopt;
  Landmark landmark{frame.after({.yy = mirror}), {}};
  std::ranges::transform(values, landmark.look.begin(), [&](float value) {
    return static_cast<std::int8_t>(std::lround(value * kLookLength / length));
  });
  return landmark;
}

}  // namespace

Sketch sketch_of(const Image& picture) {
  const std::vector<Channel> levels = scale_space(picture);
  const auto whole = landmark_at(levels[4], {0.4F, 0, 0.5F, 0, 0.4F, 0.5F});
  if (!whole) return {};
  Sketch sketch{*whole};
  const auto [width, height] = levels.front().size;
  for (const auto& [position, level, strength] : best_spots(levels)) {
    const float radius = kPatchRadius * scale_of(level);
    const Channel& sharper = levels[std::max(0L, std::lround(level) - 1)];
    const Affine frame{radius / width, 0, position.x, 0, radius / height, position.y};
    if (const auto landmark = landmark_at(sharper, frame)) sketch.push_back(*landmark);
  }
  return sketch;
}

}  // namespace quadrat::copies
