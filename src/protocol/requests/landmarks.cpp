#include "protocol/requests/landmarks.h"

namespace quadrat::requests {

QUADRAT_DEFINE_JSON(SurveyExample::Reply, survey, info)
QUADRAT_DEFINE_JSON(SurveyExample, item, settings)

}  // namespace quadrat::requests
