#pragma once

// Ranks frames by their labels: Newsam et al., section 2.4.

#include "operations/query/label_index.h"
#include "operations/ranking/measure.h"
#include "quadrat/semantic/wanted.h"

namespace quadrat::semantic {

// The mean of the squared distances to the targets. That to a layout is 1 - S3, and that to shares
// the fraction of a frame that would have to change class.
std::unique_ptr<LabelDistance> distance_to(std::vector<Target> targets,
                                           std::shared_ptr<const LabelIndex> index);

}  // namespace quadrat::semantic
