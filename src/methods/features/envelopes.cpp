#include "methods/features/envelopes.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace quadrat::features {
namespace {

constexpr int kSide = 16;
constexpr int kLayoutSide = 4;
constexpr float kFloor = 0.03F;

int filter(int scale, int orientation) {
  return scale * kOrientations + (orientation + kOrientations) % kOrientations;
}

}  // namespace

Envelopes::Envelopes(const Canvas& canvas, const Texture& texture)
    : coverage_(pooled_coverage(canvas.coverage, kSide)) {
  for (int i = 0; i < kFilters; ++i) {
    maps_[i] = pooled(texture.magnitudes(i), texture.coverage(i), kSide);
  }
}

void Envelopes::append_structure(Values& out) const {
  append_clumping(out);
  append_correlations(out);
}

// The deviation of each scale's maps relative to their mean, among small parts and among large.
void Envelopes::append_clumping(Values& out) const {
  const auto variation = [](const Moments& m) {
    return std::log((m.deviation + kFloor) / (m.mean + kFloor)) / kOrientations;
  };
  const Plane coarse_coverage = pooled_coverage(coverage_, kLayoutSide);
  for (int scale = 0; scale < kScales; ++scale) {
    float fine = 0;
    float coarse = 0;
    for (int i = 0; i < kOrientations; ++i) {
      const Plane& map = maps_[filter(scale, i)];
      fine += variation(moments(map, coverage_));
      coarse += variation(moments(pooled(map, coverage_, kLayoutSide), coarse_coverage));
    }
    out.insert(out.end(), {fine / 2, coarse / 2});
  }
}

void Envelopes::append_correlations(Values& out) const {
  std::array<Plane, kFilters> standard;
  for (int i = 0; i < kFilters; ++i) standard[i] = standardised(maps_[i], coverage_, kFloor);
  const auto append = [&](int scale, int other_scale, int turn) {
    float total = 0;
    for (int i = 0; i < kOrientations; ++i) {
      total += dot(standard[filter(scale, i)], standard[filter(other_scale, i + turn)]);
    }
    out.push_back(total / kOrientations);
  };
  for (int scale = 0; scale < kScales; ++scale) {
    for (const int turn : {1, 2, 3}) append(scale, scale, turn);
    for (int other = scale + 1; other < std::min(scale + 3, kScales); ++other) {
      for (const int turn : {0, 3}) append(scale, other, turn);
    }
  }
}

void Envelopes::append_layout(Values& out) const {
  std::array<Plane, kOrientations> parts;
  float total = 0;
  for (int i = 0; i < kOrientations; ++i) {
    Plane all_scales(kSide);
    std::ranges::fill(all_scales.values(), kScales * kFloor);
    for (int scale = 0; scale < kScales; ++scale) {
      std::ranges::transform(all_scales.values(), maps_[filter(scale, i)].values(),
                             all_scales.data(), std::plus());
    }
    parts[i] = resized(all_scales, kLayoutSide);
    total += moments(parts[i], {}).mean;
  }
  for (Plane& part : parts) {
    for (float& value : part.values()) value = std::sqrt(value / total);
    const float mean = moments(part, {}).mean;
    for (const float value : part.values()) out.push_back(value - mean);
  }
}

}  // namespace quadrat::features
