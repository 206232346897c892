#include "worker/analysers/extractors.h"

#include <algorithm>
#include <cmath>

#include "methods/features/features.h"
#include "worker/embedding/encoders.h"

namespace quadrat::analysers {
namespace {

// Enough that neither side of the picture is shorter than the model's preprocessing makes it.
int side_for(const embedding::Preprocessing& steps, Size picture) {
  constexpr double kLongest = 8192;
  const Size resized = steps.resized(picture);
  const double scale = std::max(static_cast<double>(resized.width) / picture.width,
                                static_cast<double>(resized.height) / picture.height);
  const double side = std::min(scale * std::max(picture.width, picture.height), kLongest);
  return static_cast<int>(std::lround(side));
}

}  // namespace

std::vector<PictureExtractor> picture_extractors(const ExtractSettings& settings) {
  std::vector<PictureExtractor> extractors{{features::picture_extractor(),
                                            [](Size) { return features::kWorkingSide; },
                                            features::describe_picture}};
  if (const auto model = parse_model(settings.model)) {
    const auto encoder = embedding::picture_encoder(settings.model);
    extractors.push_back({model->picture_extractor(),
                          [=](Size picture) { return side_for(encoder->preprocessing(), picture); },
                          [=](const Image& picture) { return encoder->embed(picture); }});
  }
  return extractors;
}

}  // namespace quadrat::analysers
