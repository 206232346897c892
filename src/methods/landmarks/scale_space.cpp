#include "methods/landmarks/scale_space.h"

#include <array>
#include <span>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/landmarks/scale_space.cpp"
#include <hwy/foreach_target.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::landmarks::HWY_NAMESPACE {
namespace {

using namespace features::HWY_NAMESPACE;

// Calls `visit` with the first column of each vector between the borders. The last two may overlap.
template <class Visit>
HWY_INLINE void for_each_inner_vector(int width, const Visit& visit) {
  for (int x = 1; x < width - 1; x += kLanes) visit(std::min(x, width - 1 - kLanes), x);
}

void hessian_row(const Channel& channel, int y, float norm, float* to) {
  const float* above = channel.row(y - 1);
  const float* here = channel.row(y);
  const float* below = channel.row(y + 1);
  for_each_inner_vector(channel.size.width, [&](int x, int) HWY_ATTR {
    const Vector twice = load(here + x) + load(here + x);
    const Vector xx = load(here + x - 1) + load(here + x + 1) - twice;
    const Vector yy = load(above + x) + load(below + x) - twice;
    const Vector xy = all(0.25F) * (load(above + x - 1) + load(below + x + 1) -
                                    load(above + x + 1) - load(below + x - 1));
    store(all(norm) * hn::Abs(xx * yy - xy * xy), to + x);
  });
}

// The columns at which the middle one of nine rows exceeds `least` and all 26 values around it.
void find_peaks(const float* const* rows, int width, float least, std::vector<int>& columns) {
  for_each_inner_vector(width, [&](int x, int first_unseen) HWY_ATTR {
    const auto most_of = [&](int row) HWY_ATTR {
      const float* at = rows[row] + x;
      return hn::Max(hn::Max(load(at - 1), load(at + 1)), load(at));
    };
    const Vector value = load(rows[4] + x);
    Vector most = hn::Max(hn::Max(most_of(3), most_of(5)), hn::Max(most_of(4), all(least)));
    if (hn::AllFalse(kFloats, hn::Ge(value, most))) return;
    for (const int row : {0, 1, 2, 6, 7, 8}) most = hn::Max(most, most_of(row));
    if (hn::AllFalse(kFloats, hn::Ge(value, most))) return;
    float bars[kLanes];
    store(most, bars);
    for (int column = first_unseen; column < x + kLanes; ++column) {
      if (rows[4][column] >= bars[column - x]) columns.push_back(column);
    }
  });
}

}  // namespace
}  // namespace quadrat::landmarks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::landmarks {
namespace {

HWY_EXPORT(hessian_row);
HWY_EXPORT(find_peaks);

constexpr int kSteps = 3;            // levels from one blur to twice that
constexpr int kLevels = kSteps + 2;  // of an octave, as a peak has a level on each side
constexpr int kShortestSide = 18;    // of an octave that is searched: a vector and its borders
constexpr float kFirstBlur = 1.2F;
constexpr float kOwnBlur = 0.5F;   // that any picture is taken to have
constexpr float kLeastMargin = 2;  // in units of a spot's scale

float blur_at(float level) { return kFirstBlur * std::exp2(level / kSteps); }

float blur_between(float from, float to) { return std::sqrt(to * to - from * from); }

Channel halved(const Channel& channel) {
  Channel half({(channel.size.width + 1) / 2, (channel.size.height + 1) / 2});
  for (int y = 0; y < half.size.height; ++y) {
    const float* from = channel.row(2 * y);
    float* to = half.row(y);
    for (int x = 0; x < half.size.width; ++x) to[x] = from[2 * x];
  }
  return half;
}

// Of the parabola through three values, from the middle one.
float peak_offset(float before, float peak, float after) {
  const float curvature = 2 * peak - before - after;
  return curvature > 0 ? (after - before) / (2 * curvature) : 0;
}

// The Hessian's determinant in an octave, three rows at a time, which stay in the cache.
class Responses {
 public:
  explicit Responses(std::span<const ScaleSpace::Level> octave)
      : octave_(octave), rows_({octave[0].channel.size.width, 3 * kLevels}) {
    for (int level = 0; level < kLevels; ++level) norms_[level] = std::pow(blur_at(level), 4.0F);
  }

  void add_row(int y) {
    for (int level = 0; level < kLevels; ++level) {
      float* row = rows_.row(3 * level + y % 3);
      HWY_DYNAMIC_DISPATCH(hessian_row)(octave_[level].channel, y, norms_[level], row);
    }
  }

  // The rows above, at and below `y`, of the levels below, at and above this one.
  std::array<const float*, 9> around(int level, int y) const {
    std::array<const float*, 9> rows{};
    for (int i = 0; i < 9; ++i) rows[i] = rows_.row(3 * (level - 1 + i / 3) + (y - 1 + i % 3) % 3);
    return rows;
  }

 private:
  std::span<const ScaleSpace::Level> octave_;
  Channel rows_;
  std::array<float, kLevels> norms_{};
};

void find_spots(std::span<const ScaleSpace::Level> octave, float least_contrast,
                std::vector<Spot>& spots) {
  const auto [width, height] = octave[0].channel.size;
  if (std::min(width, height) < kShortestSide) return;
  const auto step = static_cast<float>(octave[0].step);
  std::array<int, kLevels> margins{};
  for (int i = 0; i < kLevels; ++i) margins[i] = static_cast<int>(kLeastMargin * blur_at(i));

  Responses responses(octave);
  responses.add_row(1);
  responses.add_row(2);
  std::vector<int> columns;
  for (int y = 2; y + 2 < height; ++y) {
    responses.add_row(y + 1);
    for (int level = 1; level <= kSteps; ++level) {
      if (std::min(y, height - 1 - y) < margins[level]) continue;
      const auto rows = responses.around(level, y);
      columns.clear();
      HWY_DYNAMIC_DISPATCH(find_peaks)(rows.data(), width, least_contrast * least_contrast,
                                       columns);
      for (const int x : columns) {
        if (std::min(x, width - 1 - x) < margins[level]) continue;
        const float peak = rows[4][x];
        const Point exact{x + peak_offset(rows[4][x - 1], peak, rows[4][x + 1]),
                          y + peak_offset(rows[3][x], peak, rows[5][x])};
        spots.push_back({{step * exact.x + 0.5F, step * exact.y + 0.5F},
                         step * blur_at(level + peak_offset(rows[1][x], peak, rows[7][x])),
                         std::sqrt(peak)});
      }
    }
  }
}

}  // namespace

ScaleSpace::ScaleSpace(const Channel& picture, int most_octaves) {
  levels_.push_back({blurred(picture, blur_between(kOwnBlur, kFirstBlur))});
  for (int octave = 1;; ++octave) {
    const int step = levels_.back().step;
    while (std::ssize(levels_) < octave * kLevels) {
      const int level = static_cast<int>(levels_.size()) % kLevels;
      const float added = blur_between(blur_at(level - 1), blur_at(level));
      levels_.push_back({blurred(levels_.back().channel, added), step});
    }
    const auto [width, height] = levels_.back().channel.size;
    if (octave == most_octaves || std::min(width, height) < 2 * kShortestSide) break;
    for (int level = kSteps; level < kLevels; ++level) {
      levels_.push_back({halved(levels_[(octave - 1) * kLevels + level].channel), 2 * step});
    }
  }
}

std::vector<Spot> ScaleSpace::spots(float least_contrast) const {
  std::vector<Spot> spots;
  for (std::size_t first = 0; first < levels_.size(); first += kLevels) {
    find_spots(std::span(levels_).subspan(first, kLevels), least_contrast, spots);
  }
  return spots;
}

const ScaleSpace::Level& ScaleSpace::level_for(float blur) const {
  const int steps =
      std::max(0, static_cast<int>(std::lround(kSteps * std::log2(blur / kFirstBlur))));
  const int octave = std::min(steps / kSteps, static_cast<int>(levels_.size()) / kLevels - 1);
  return levels_[octave * kLevels + std::min(steps - octave * kSteps, kLevels - 1)];
}

}  // namespace quadrat::landmarks
#endif
