#include "protocol/requests/landmarks.h"

#include "methods/landmarks/survey.h"
#include "worker/jobs/items.h"

namespace quadrat::jobs {
namespace {

requests::SurveyExample::Reply survey_example(const requests::SurveyExample& request,
                                              const Monitor& monitor) {
  const auto [source, region] = open_item(request.item, request.settings, monitor);
  const Image pixels = source->read(region, fit_within(region.size(), landmarks::kSurveyedSide));
  return {pack_survey(landmarks::survey_example(pixels)), source->info()};
}

const Registration kJobs(survey_example);

}  // namespace
}  // namespace quadrat::jobs
