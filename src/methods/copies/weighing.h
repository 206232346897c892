#pragma once

#include <span>

#include "methods/copies/detail.h"

namespace quadrat::copies {

// What each of two pictures shows that the other does not. `map` says where the first lies in the
// second, as place_copy found it.
Balance weigh_pictures(const Picture& first, const Picture& second, const Affine& map);

// The same for frames of video, which are compressed too hard to agree in every spot.
Balance weigh_frames(const Picture& first, const Picture& second, const Affine& map);

// The merits that at least half of the balances give.
Balance majority_of(std::span<const Balance> balances);

}  // namespace quadrat::copies
