#pragma once

#include <memory>
#include <vector>

#include "quadrat/collection/collection.h"
#include "storage/index/landmark_segment.h"

namespace quadrat {

// Every stored landmark at one state of the catalogue. It may still list files that have since been
// removed, which a snapshot does not hold.
using LandmarkIndex = std::vector<std::shared_ptr<const LandmarkSegment>>;

// Rebuilds what is missing, damaged or far behind. Call it before the session for landmark_index
// begins.
void prepare_landmark_index(Collection& collection, const Monitor& monitor);

// As `database`, which is the collection's, sees it. Costs a few queries while nothing has changed.
LandmarkIndex landmark_index(Collection& collection, catalog::Database& database,
                             const Monitor& monitor);

}  // namespace quadrat
