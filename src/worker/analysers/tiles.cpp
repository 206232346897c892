// Tiles by the built-in features.

#include <algorithm>
#include <bit>

#include "base/parallel.h"
#include "methods/features/features.h"
#include "worker/analysers/tiling.h"

namespace quadrat::analysers {
namespace {

constexpr int kMostSquaresAcross = 32;  // a larger region is sampled

// Where squares of `side` start so as to cover a length evenly. One that is too short for a square
// is widened about its middle, within `limit`.
std::vector<int> square_starts(int start, int length, int side, int limit) {
  if (length <= side) return {std::clamp(start + (length - side) / 2, 0, limit - side)};
  const int count = std::min((length + side - 1) / side, kMostSquaresAcross);
  std::vector<int> starts(count);
  for (int i = 0; i < count; ++i) starts[i] = start + (length - side) * i / (count - 1);
  return starts;
}

// A power of two keeps the scale of a square smaller than a tile: it is not resampled.
int square_side(const Region& region, Size picture, int tile_size) {
  const int shortest = std::min(region.width, region.height);
  const auto smaller = static_cast<int>(std::bit_floor<unsigned>(shortest));
  const int side = shortest >= tile_size ? tile_size : std::max(smaller, features::kSmallestTile);
  return std::min({side, picture.width, picture.height});
}

std::vector<float> describe(const TileWindow& window, const ExtractSettings& settings) {
  const std::size_t dim = features::tile_extractor(settings.tile_size).dim();
  std::vector<float> vectors(window.cells.size() * dim);
  parallel_for(window.cells.size(), window.threads, [&](std::size_t i) {
    features::describe_tile(window.pixels, window.within(window.grid.region(window.cells[i])),
                            {&vectors[i * dim], dim});
  });
  return vectors;
}

// The mean over tile-sized squares that cover the region, so that textures keep their scale.
std::vector<float> describe_region(media::PixelSource& source, const Region& region,
                                   const ExtractSettings& settings) {
  const Extractor extractor = features::tile_extractor(settings.tile_size);
  const Size picture = source.info().size;
  const int side = square_side(region, picture, settings.tile_size);
  const auto lefts = square_starts(region.x, region.width, side, picture.width);
  const auto tops = square_starts(region.y, region.height, side, picture.height);
  Region window{lefts.front(), tops.front(), lefts.back() + side - lefts.front(),
                tops.back() + side - tops.front()};
  if (window.size().area() > media::kWindowPixels) window.height = side;  // a row at a time

  std::vector<float> mean(extractor.dim());
  std::vector<float> vector(extractor.dim());
  double total = 0;
  Image pixels;
  for (const int top : tops) {
    if (pixels.rgb.empty() || top + side > window.y + window.height) {
      window.y = top;
      pixels = source.read(window, window.size());
    }
    for (const int left : lefts) {
      const Region square{left - window.x, top - window.y, side, side};
      const auto weight = static_cast<double>(pixels_with_data(pixels, square));
      if (weight == 0) continue;
      total += weight;
      features::describe_tile(pixels, square, vector);
      for (std::size_t i = 0; i < mean.size(); ++i) {
        mean[i] += static_cast<float>((vector[i] - mean[i]) * (weight / total));
      }
    }
  }
  return total > 0 ? mean : std::vector<float>();
}

const Registration kRegistration("tiles", TileAnalyser{[](int tile_size) { return tile_size; },
                                                       describe, describe_region});

}  // namespace
}  // namespace quadrat::analysers
