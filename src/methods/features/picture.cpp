#include <vector>

#include "methods/features/colour.h"
#include "methods/features/edges.h"
#include "methods/features/envelopes.h"
#include "methods/features/features.h"
#include "methods/features/recipe.h"

namespace quadrat::features {
namespace {

// Half of kWorkingSide, so that the way the caller reduced the picture hardly shows.
constexpr int kSide = 128;
constexpr int kLevels = 3;

std::vector<Level> pyramid_of(const Image& picture) {
  std::vector<Level> levels;
  levels.emplace_back(make_canvas(picture, {0, 0, picture.size.width, picture.size.height}, kSide));
  for (int i = 1; i < kLevels; ++i) levels.emplace_back(resized(levels.back().canvas, kSide >> i));
  return levels;
}

struct Measurements {
  explicit Measurements(const Image& picture)
      : levels(pyramid_of(picture)),
        texture(levels[0].canvas),
        envelopes(levels[0].canvas, texture),
        curvature(half().curvature()) {}

  const Level& half() const { return levels[1]; }

  std::vector<Level> levels;
  Texture texture;
  Envelopes envelopes;
  Curvature curvature;  // of half()
};

void append_gabor_moments(const Measurements& m, Values& out) {
  m.texture.append_means(1, out);
  m.texture.append_deviations(1, out);
}

void append_all_lines(const Measurements& m, Values& out) {
  for (const Level& level : m.levels) append_lines(level, out);
}

constexpr Ingredient<Measurements> kRecipe[] = {
    {"colour", kColourHistogramSize, 0.3F,
     [](auto& m, auto& out) { append_colour_histogram(m.half().canvas, out); }},
    {"texture", 2 * kFilters, 0.04F, append_gabor_moments},
    {"grain", Texture::kGrainSize, 0.35F, [](auto& m, auto& out) { m.texture.append_grain(out); }},
    {"structure", Envelopes::kStructureSize, 0.25F,
     [](auto& m, auto& out) { m.envelopes.append_structure(out); }},
    {"lines", kLevels* kLinesSize, 0.4F, append_all_lines},
    {"shapes", kShapesSize, 0.65F,
     [](auto& m, auto& out) { append_shapes(m.half(), m.curvature, out); }},
    {"mixture", kMixtureSize, 0.17F,
     [](auto& m, auto& out) { append_mixture(m.half(), m.curvature, out); }},
    {"layout", Envelopes::kLayoutSize, 0.32F,
     [](auto& m, auto& out) { m.envelopes.append_layout(out); }},
};

}  // namespace

const Extractor& picture_extractor() {
  static const Extractor extractor = extractor_of<Measurements>("picture/1", kRecipe);
  return extractor;
}

std::vector<float> describe_picture(const Image& picture) {
  return follow<Measurements>(kRecipe, Measurements(picture));
}

}  // namespace quadrat::features
