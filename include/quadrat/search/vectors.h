#pragma once

#include <vector>

#include "quadrat/base/address.h"
#include "quadrat/collection/collection.h"
#include "quadrat/collection/filter.h"
#include "quadrat/collection/level.h"

namespace quadrat {

struct ItemVectors {
  std::vector<Address> items;  // in order of path, time, row and column
  std::vector<Block> blocks;   // the features, as they lie side by side in a vector
  std::vector<float> values;   // one vector for each item
};

// The vectors that searches compare. Files that lack a feature are counted in a warning.
ItemVectors read_vectors(Collection& collection, Level level, const Filter& filter = {},
                         const Monitor& monitor = {});

}  // namespace quadrat
