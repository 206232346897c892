#pragma once

// What the current sorter makes of the indexed frames. It is worked out from their vectors and
// never stored, so it cannot be out of date.

#include <vector>

#include "quadrat/collection/filter.h"
#include "storage/index/snapshot.h"

namespace quadrat {

// The frames of the filter's classes and confidence, ascending. One that the sorter's model has yet
// to reach is not among them. Throws Error if there is no sorter, or it has no such class.
std::vector<Segment::Row> frames_passing(Collection& collection, const Filter& filter);

}  // namespace quadrat
