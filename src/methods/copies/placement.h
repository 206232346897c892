#pragma once

#include <optional>

#include "methods/copies/sketch.h"

namespace quadrat::copies {

// Whether a map between two pictures lays one nearly within the other, over about half of it or
// more. `slack` lowers both shares, for a map that is only a guess.
bool overlaps_like_a_copy(const Affine& map, float slack = 0);

// Roughly where the first picture lies in the second, if their landmarks agree on a place that a
// copy could have.
std::optional<Affine> guess_placement(const Sketch& first, const Sketch& second);

}  // namespace quadrat::copies
