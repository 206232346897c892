#pragma once

// Carries the marks of format 1 over to their upright pictures (catalog/former_regions.h).

#include "operations/teaching/scenes.h"

namespace quadrat::semantic {

// Those on one file, whose hash must be known.
void turn_former_regions(Collection& collection, const FileOutline& file, const Monitor& monitor);

// All whose files are within reach.
void turn_former_regions(Collection& collection, const Monitor& monitor);

}  // namespace quadrat::semantic
