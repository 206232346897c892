#pragma once

#include "quadrat/base/address.h"
#include "quadrat/collection/collection.h"

namespace quadrat {

// A small JPEG of any item: the stored thumbnail if it has one, so its drive may be offline.
Bytes preview(Collection& collection, const Address& item, const Monitor& monitor = {});

}  // namespace quadrat
