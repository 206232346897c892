#pragma once

// What a search by labels looks for, as it is asked and in a labeller's terms.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/labelling/labels.h"
#include "quadrat/search/query.h"
#include "quadrat/semantic/labellers.h"

namespace quadrat::semantic {

using Cells = std::vector<std::vector<std::string>>;

// At most one of the first four may be set.
struct Wanted {
  int count() const { return !!layout + !!grid + !shares.empty() + !!shares_like; }

  std::optional<Address> layout;         // an example, or a CSV file that holds a grid
  std::optional<Cells> grid;             // rows of class names; "" and "*" are "don't care"
  std::map<std::string, double> shares;  // percentages; what they leave may be any other class
  std::optional<Address> shares_like;
  std::string encoding;  // of a CSV file; empty for UTF-8
};

struct Target {
  std::optional<labelling::Layout> layout;   // else the shares
  std::vector<std::optional<float>> shares;  // the fraction wanted of each class
  std::optional<Address> example;            // that they were taken from
};

Target resolve(Collection& collection, const Wanted& wanted, const StoredLabeller& labeller,
               const Monitor& monitor);

}  // namespace quadrat::semantic
