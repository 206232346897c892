#include <algorithm>
#include <cmath>

#include "methods/features/colour.h"
#include "methods/features/edges.h"
#include "methods/features/features.h"
#include "methods/features/recipe.h"
#include "methods/features/texture.h"
#include "quadrat/base/error.h"

namespace quadrat::features {
namespace {

int nearest_power_of_two(Size size) {
  const double octaves = std::round(std::log2(static_cast<double>(size.area())) / 2);
  return static_cast<int>(std::clamp<double>(std::exp2(octaves), kSmallestTile, kLargestTile));
}

struct Measurements {
  Measurements(const Image& window, Region tile)
      : full(make_canvas(window, tile, nearest_power_of_two(tile.size()))),
        half(resized(full.canvas, std::max(full.canvas.side() / 2, kSmallestCanvas))),
        small(resized(half.canvas, kSmallestCanvas)),
        texture(full.canvas),
        curvature(half.curvature()),
        illumination(moments(full.canvas.grey, full.canvas.coverage).mean + 8) {}

  Level full;
  Level half;
  Canvas small;
  Texture texture;
  Curvature curvature;  // of `half`
  float illumination;   // the offset keeps the noise of a black tile from looking like texture
};

constexpr Ingredient<Measurements> kRecipe[] = {
    {"texture", kFilters, 0.045F,
     [](auto& m, auto& out) { m.texture.append_means(m.illumination, out); }},
    {"grain", Texture::kGrainSize, 0.3F, [](auto& m, auto& out) { m.texture.append_grain(out); }},
    {"colour", kColourPercentilesSize, 0.08F,
     [](auto& m, auto& out) { append_colour_percentiles(m.small, out); }},
    {"contrast", kContrastSize, 0.17F, [](auto& m, auto& out) { append_contrast(m.full, out); }},
    {"lines", kLinesSize, 0.6F, [](auto& m, auto& out) { append_lines(m.full, out); }},
    {"shapes", kShapesSize, 0.5F,
     [](auto& m, auto& out) { append_shapes(m.half, m.curvature, out); }},
    {"mixture", kMixtureSize, 0.16F,
     [](auto& m, auto& out) { append_mixture(m.half, m.curvature, out); }},
};

}  // namespace

Extractor tile_extractor(int tile_size) {
  if (tile_size < kSmallestTile || tile_size > kLargestTile) {
    throw UsageError("tile size {}: must be from {} to {}", tile_size, kSmallestTile, kLargestTile);
  }
  return extractor_of<Measurements>(fmt::format("tile/1 size={}", tile_size), kRecipe);
}

void describe_tile(const Image& window, Region tile, std::span<float> out) {
  const Values values = follow<Measurements>(kRecipe, Measurements(window, tile));
  if (out.size() != values.size()) {
    throw Error("a tile has {} values, not {}", values.size(), out.size());
  }
  std::ranges::copy(values, out.begin());
}

}  // namespace quadrat::features
