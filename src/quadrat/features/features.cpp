#include "quadrat/features/features.h"

#include <algorithm>
#include <cmath>

#include "quadrat/base/error.h"
#include "quadrat/features/canvas.h"
#include "quadrat/features/gabor.h"

namespace quadrat::features {
namespace {

constexpr int kPictureSide = 128;
constexpr int kColourBins = 64;

// The logarithms of the Gabor means, then of the deviations, each divided by `brightness`.
void write_texture(const Canvas& canvas, float brightness, std::span<float> out) {
  const GaborMagnitudes magnitudes = gabor_magnitudes(canvas.grey, canvas.coverage);
  Plane weights;
  for (int i = 0; i < kFilters; ++i) {
    if (!canvas.coverage.empty() && weights.size() != magnitudes[i].size()) {
      weights = resized(canvas.coverage, magnitudes[i].size());
    }
    const auto [mean, deviation] = moments(magnitudes[i], weights);
    out[i] = std::log((mean + 0.05F) / brightness);
    out[kFilters + i] = std::log((deviation + 0.05F) / brightness);
  }
}

void write_colour_histogram(const Canvas& canvas, std::span<float> out) {
  float total = 1e-6F;
  for (std::size_t i = 0; i < canvas.grey.area(); ++i) {
    const auto level = [&](const Plane& plane) { return static_cast<int>(plane.data()[i]) / 64; };
    const float weight = canvas.coverage.empty() ? 1 : canvas.coverage.data()[i];
    out[level(canvas.red) * 16 + level(canvas.green) * 4 + level(canvas.blue)] += weight;
    total += weight;
  }
  for (float& bin : out) bin = std::sqrt(bin / total);
}

}  // namespace

const Extractor& picture_extractor() {
  static const Extractor extractor{"picture/1",
                                   {{"colour", kColourBins, 1}, {"texture", 2 * kFilters, 0.02F}}};
  return extractor;
}

std::vector<float> describe_picture(const Image& picture) {
  const Canvas canvas(picture, {0, 0, picture.size.width, picture.size.height}, kPictureSide);
  std::vector<float> vector(picture_extractor().dim());
  write_colour_histogram(canvas, std::span(vector).first(kColourBins));
  write_texture(canvas, 1, std::span(vector).subspan(kColourBins));
  return vector;
}

Extractor tile_extractor(int tile_size) {
  if (tile_size < kSmallestTile || tile_size > kLargestTile) {
    throw UsageError("tile size {}: must be from {} to {}", tile_size, kSmallestTile, kLargestTile);
  }
  return {fmt::format("tile/1 size={}", tile_size),
          {{"texture", kFilters, 1}, {"variation", kFilters, 1}, {"colour", 6, 1}}};
}

void describe_tile(const Image& window, Region tile, std::span<float> out) {
  const auto octave = std::lround(std::log2(static_cast<double>(tile.size().area())) / 2);
  const Canvas canvas(window, tile, 1 << std::clamp(octave, 4L, 9L));
  write_texture(canvas, moments(canvas.grey, canvas.coverage).mean + 8, out);
  float* next = &out[2 * kFilters];
  for (const Plane* channel : {&canvas.red, &canvas.green, &canvas.blue}) {
    const auto [mean, deviation] = moments(*channel, canvas.coverage);
    *next++ = mean / 16;
    *next++ = std::log(deviation + 1);
  }
}

}  // namespace quadrat::features
