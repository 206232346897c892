#pragma once

#include "quadrat/base/address.h"
#include "quadrat/collection/collection.h"

namespace quadrat {

// What a clip of the item shows: whole frames, and for a moment the 5 s on each side of it, within
// its shot if the video is indexed.
Address stretch_of(Collection& collection, Address item, const Monitor& monitor);

}  // namespace quadrat
