#pragma once

#include <string>
#include <vector>

#include "quadrat/collection/collection.h"

namespace quadrat {

struct CheckReport {
  std::vector<std::string> repaired;
  std::vector<std::string> problems;  // damage that remains
};

// Reads everything that the collection stores. What can be computed again is rebuilt, or dropped
// for the next index() to read anew; nothing that a person made is dropped.
CheckReport check(Collection& collection, const Monitor& monitor = {});

}  // namespace quadrat
