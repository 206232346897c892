// A frame by a neural model's embedding.

#include <algorithm>
#include <cmath>

#include "worker/analysers/analyser.h"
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

std::vector<float> describe(const View& view, const ExtractSettings& settings) {
  const auto encoder = embedding::picture_encoder(settings.model);
  return encoder->embed(view.fitted(side_for(encoder->preprocessing(), view.size)));
}

const Registration kRegistration("model", FrameAnalyser{describe});

}  // namespace
}  // namespace quadrat::analysers
