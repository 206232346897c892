#include "worker/media/collar.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "worker/media/samples.h"

namespace quadrat::media {
namespace {

constexpr int kRows = 24;
constexpr std::size_t kMostClasses = 48;
constexpr double kMostFillInside = 0.01;

// A step is judged this many pixels within the data, since resampling blurs the very first.
constexpr int kAtRim = 1;
constexpr int kPastRim = 8;

// One row of pixels, whose data lies from `begin` to `end`.
struct Row {
  int y = 0;
  std::vector<float> levels;  // how far each pixel is from the fill, over all bands
  int begin = 0;
  int end = 0;

  bool is_empty() const { return begin >= end; }
  int left_margin() const { return is_empty() ? 0 : begin; }
  int right_margin() const { return is_empty() ? 0 : static_cast<int>(levels.size()) - end; }
};

// Places where the data ends, and at how many of them a test holds.
struct Tally {
  int places = 0;
  int passed = 0;

  void add(bool passes) {
    ++places;
    passed += passes ? 1 : 0;
  }
  bool mostly() const { return passed >= 3 && 3 * passed >= 2 * places; }
};

class Survey {
 public:
  Survey(const std::vector<GDALRasterBandH>& bands, float fill)
      : bands_(bands), fill_(fill), size_(size_of_band(bands.front())) {
    // Evenly spaced, so that a straight edge moves equally far from each to the next.
    const int spacing = std::max((size_.height - 1) / (kRows - 1), 1);
    for (int y = 0; y < size_.height; y += spacing) {
      const Row& row = rows_.emplace_back(read(y));
      if (row.is_empty()) continue;
      inside_.insert(inside_.end(), row.levels.begin() + row.begin, row.levels.begin() + row.end);
    }
    std::ranges::sort(inside_);
  }

  // Unlike a map of classes, or ground that is often 0.
  bool holds_scene() const {
    const auto fills = static_cast<double>(std::ranges::count(inside_, 0.0F));
    if (fills > kMostFillInside * static_cast<double>(inside_.size())) return false;
    std::vector<float> distinct = inside_;
    return distinct.size() - std::ranges::unique(distinct).size() > kMostClasses;
  }

  bool is_cut_off() const {
    const Tally straight = straight_sides();
    return straight.places >= 3 ? straight.mostly() && steps_at_sides().mostly()
                                : steps_above_and_below().mostly();
  }

 private:
  Row read(int y) const {
    Row row{y, std::vector<float>(size_.width)};
    for (GDALRasterBandH band : bands_) {
      const std::vector<float> values = values_in(band, {0, y, size_.width, 1});
      for (int x = 0; x < size_.width; ++x) {
        if (std::isfinite(values[x])) row.levels[x] += std::abs(values[x] - fill_);
      }
    }
    row.end = size_.width;
    while (!row.is_empty() && row.levels[row.begin] == 0) ++row.begin;
    while (!row.is_empty() && row.levels[row.end - 1] == 0) --row.end;
    return row;
  }

  // Lights, forests and shores fade out instead.
  bool is_step(float at_rim, float past_rim) const {
    return at_rim >= 0.6F * past_rim && at_rim >= 0.1F * inside_[inside_.size() / 2];
  }

  Tally straight_sides() const {
    const int raggedness = 2 + size_.width / 250;
    Tally straight;
    for (const auto margin : {&Row::left_margin, &Row::right_margin}) {
      for (std::size_t i = 2; i < rows_.size(); ++i) {
        const int above = (rows_[i - 2].*margin)();
        const int here = (rows_[i - 1].*margin)();
        const int below = (rows_[i].*margin)();
        if (std::min({above, here, below}) == 0) continue;
        straight.add(std::abs(above - 2 * here + below) <= raggedness);
      }
    }
    return straight;
  }

  Tally steps_at_sides() const {
    Tally steps;
    for (const Row& row : rows_) {
      if (row.end - row.begin <= kPastRim) continue;
      const auto add = [&](int rim, int inward) {
        steps.add(is_step(row.levels[rim + inward * kAtRim], row.levels[rim + inward * kPastRim]));
      };
      if (row.left_margin() > 0) add(row.begin, 1);
      if (row.right_margin() > 0) add(row.end - 1, -1);
    }
    return steps;
  }

  // An edge that crosses the raster within a few of the rows is straight enough.
  Tally steps_above_and_below() const {
    Tally steps;
    for (std::size_t i = 1; i < rows_.size(); ++i) {
      if (rows_[i - 1].is_empty() == rows_[i].is_empty()) continue;
      const int inward = rows_[i - 1].is_empty() ? 1 : -1;
      const int rim =
          inward > 0 ? rim_between(rows_[i - 1], rows_[i]) : rim_between(rows_[i], rows_[i - 1]);
      const Row at = read(std::clamp(rim + inward * kAtRim, 0, size_.height - 1));
      const Row past = read(std::clamp(rim + inward * kPastRim, 0, size_.height - 1));
      const bool crosses = 2 * (past.end - past.begin) > size_.width;
      for (int x = at.begin; x < at.end; ++x)
        steps.add(crosses && is_step(at.levels[x], past.levels[x]));
    }
    return steps;
  }

  // The outermost row with data.
  int rim_between(const Row& empty, const Row& filled) const {
    int outside = empty.y;
    int rim = filled.y;
    while (std::abs(rim - outside) > 1) {
      const int middle = std::midpoint(outside, rim);
      (read(middle).is_empty() ? outside : rim) = middle;
    }
    return rim;
  }

  std::vector<GDALRasterBandH> bands_;
  float fill_;
  Size size_;
  std::vector<Row> rows_;
  std::vector<float> inside_;  // the levels between the rows' margins, ascending
};

}  // namespace

bool is_collar(const std::vector<GDALRasterBandH>& bands, float fill) {
  const Survey survey(bands, fill);
  return survey.holds_scene() && survey.is_cut_off();
}

}  // namespace quadrat::media
