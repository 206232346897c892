#pragma once

// What shows in small versions of two copies: their extent, their colours and their tones.
// `map` says where the first lies in the second.

#include "methods/copies/merits.h"
#include "methods/copies/pixels.h"
#include "quadrat/base/image.h"

namespace quadrat::copies {

// Merit::area for showing what the other does not. A blank border is no such thing, and gives the
// other Merit::unframed; both get it for a blank margin that may as well have been cut off.
Balance weigh_extent(const Image& first, const Image& second, const Affine& map);

// Whether that gives both Merit::area; quicker.
bool each_shows_more(const Image& first, const Image& second, const Affine& map);

// Merit::colour for colour over grey. Both get Merit::tone if one is lighter, harder or richer, and
// Merit::spot if the colours differ in one place.
Balance weigh_colours(const Image& first, const Image& second, const Affine& map);

}  // namespace quadrat::copies
