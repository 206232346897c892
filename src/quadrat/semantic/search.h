#pragma once

// Finds pictures and key frames by their labels: Newsam et al., section 2.4.

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "quadrat/search/query.h"
#include "quadrat/semantic/classes.h"

namespace quadrat::semantic {

// At most one of these may be set.
struct Wanted {
  int count() const { return !!layout + !!grid + !shares.empty() + !!shares_like; }

  std::optional<Address> layout;         // an example, or a CSV file that holds a grid
  std::optional<Cells> grid;             // rows of class names; "" and "*" are "don't care"
  std::map<std::string, double> shares;  // percentages; what they leave may be any other class
  std::optional<Address> shares_like;
};

// Of the query, uses k, the filter, `among`, `within` and `per_file`. A score is 1 - distance:
// for a layout, S3. Files that lack the current labeller's labels get them
// first.
Answer search(Collection& collection, const Wanted& wanted, const Query& query,
              const Monitor& monitor = {});

}  // namespace quadrat::semantic
