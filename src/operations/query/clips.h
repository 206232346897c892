#pragma once

// Searching with a clip as the example.

#include "operations/query/selection.h"

namespace quadrat {

// Ranks files by how well they hold every one of a clip's key frames: by the mean, over those, of
// the squared distance to the file's nearest frame. `clip` holds their rows one after another.
std::vector<Candidate> search_by_clip(Items& items, const Selection& selection,
                                      std::span<const float> clip, const knn::Metric& metric,
                                      const Query& query, Pass& pass, const Monitor& monitor);

}  // namespace quadrat
