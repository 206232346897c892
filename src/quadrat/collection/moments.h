#pragma once

// What is particular to searching video.

#include "quadrat/collection/selection.h"

namespace quadrat {

// Widens `hit` to stand for `next` too, if that is a neighbouring key frame of the same shot which
// matches about as well. `next` is of the same file, and ranks below `hit`.
bool fold_into(Candidate& hit, const Candidate& next, Items& items);

// Ranks files by how well they hold every one of a clip's key frames: by the mean, over those, of
// the squared distance to the file's nearest frame. `clip` holds their rows one after another.
std::vector<Candidate> search_by_clip(Items& items, const Selection& selection,
                                      std::span<const float> clip, const knn::Metric& metric,
                                      const Query& query, Pass& pass, const Monitor& monitor);

}  // namespace quadrat
