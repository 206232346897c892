// A frame by the built-in features.

#include "methods/features/features.h"
#include "worker/analysers/analyser.h"

namespace quadrat::analysers {
namespace {

std::vector<float> describe(const View& view, const ExtractSettings&) {
  return features::describe_picture(view.fitted(features::kWorkingSide));
}

const Registration kRegistration(kLook, FrameAnalyser{describe});

}  // namespace
}  // namespace quadrat::analysers
