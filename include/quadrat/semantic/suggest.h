#pragma once

#include <string>
#include <utility>
#include <vector>

#include "quadrat/base/address.h"
#include "quadrat/collection/collection.h"
#include "quadrat/labelling/labels.h"

namespace quadrat::semantic {

struct Suggestion {
  Address tile;
  std::vector<std::pair<std::string, double>> labels;  // classes and probabilities, best first
  std::vector<labelling::TileClass> classes;           // those classes
};

// The unmarked tiles whose two best labels are closest, where a mark teaches most. They do not
// touch and, where possible, come from several frames. With no items, a sample of the collection's
// files is looked at, which changes with each labeller.
std::vector<Suggestion> suggest(Collection& collection, const std::vector<Address>& items,
                                int count, const Monitor& monitor = {});

}  // namespace quadrat::semantic
