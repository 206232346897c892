#pragma once

#include "methods/knn/query.h"
#include "methods/knn/segment.h"
#include "quadrat/base/monitor.h"

namespace quadrat::knn {

// Offers the query every vector of the segment that could be in its answer.
//
// The layers are those of Guldogan et al.'s layered query, made lossless by lower bounds. The last
// two are the phases of the VA-file in Newsam et al., section 3.1, taken a few leaves at a time so
// that the radius keeps shrinking.
void search_segment(const Space& space, const Segment& segment, Query& query,
                    const Monitor& monitor);

}  // namespace quadrat::knn
