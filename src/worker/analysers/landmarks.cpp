// A frame by the patches that can be found again in another view of what it shows.

#include "methods/landmarks/survey.h"
#include "worker/analysers/analyser.h"

namespace quadrat::analysers {
namespace {

Bytes survey(const View& view) {
  return pack_survey(landmarks::survey_picture(view.fitted(landmarks::kSurveyedSide)));
}

const Registration kRegistration(kLandmarks, LandmarkAnalyser{survey});

}  // namespace
}  // namespace quadrat::analysers
