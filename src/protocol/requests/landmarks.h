#pragma once

#include "records/json.h"

namespace quadrat::requests {

// The landmarks of a picture, a page or a moment, or of a region of one, that is to be looked for.
struct SurveyExample {
  static constexpr std::string_view kName = "survey_example";
  Address item;
  ExtractSettings settings;

  struct Reply {
    Bytes survey;  // a packed landmarks::Survey
    MediaInfo info;
  };
};

QUADRAT_DECLARE_JSON(SurveyExample::Reply);
QUADRAT_DECLARE_JSON(SurveyExample);

}  // namespace quadrat::requests
