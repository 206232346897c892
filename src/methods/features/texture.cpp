#include "methods/features/texture.h"

#include <cmath>
#include <numeric>

namespace quadrat::features {
namespace {

// Responses this weak are the noise of 8-bit pixels.
constexpr float kFloor = 0.03F;

Moments over_orientations(const Values& values, int scale) {
  const auto six = std::span(values).subspan(scale * kOrientations, kOrientations);
  const float mean = std::reduce(six.begin(), six.end()) / kOrientations;
  float squares = 0;
  for (const float value : six) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / kOrientations)};
}

}  // namespace

Texture::Texture(const Canvas& canvas)
    : magnitudes_(gabor_magnitudes(canvas.grey, canvas.coverage)) {
  for (int scale = 0; scale < kScales; ++scale) {
    coverage_[scale] = pooled_coverage(canvas.coverage, magnitudes_[scale * kOrientations].width());
  }
  for (int i = 0; i < kFilters; ++i) moments_[i] = features::moments(magnitudes_[i], coverage(i));
}

void Texture::append_means(float illumination, Values& out) const {
  for (const Moments& m : moments_) out.push_back(std::log((m.mean + kFloor) / illumination));
}

void Texture::append_deviations(float illumination, Values& out) const {
  for (const Moments& m : moments_) out.push_back(std::log((m.deviation + kFloor) / illumination));
}

void Texture::append_grain(Values& out) const {
  Values means;
  Values deviations;
  append_means(1, means);
  append_deviations(1, deviations);
  for (int scale = 0; scale < kScales; ++scale) {
    const Moments mean = over_orientations(means, scale);
    const Moments deviation = over_orientations(deviations, scale);
    // Strength varies between pictures about four times as much as the other three do.
    out.insert(out.end(),
               {mean.mean / 4, deviation.mean - mean.mean, mean.deviation, deviation.deviation});
  }
}

}  // namespace quadrat::features
