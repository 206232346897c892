#pragma once

// Which of some related files to keep. Likeness is not transitive, so nothing here is inferred:
// every pair that the result relies on has been judged.

#include <cstddef>
#include <functional>
#include <vector>

namespace quadrat::copies {

// A file to keep, followed by those that it makes spare.
using Group = std::vector<std::size_t>;

// Groups whose first files are all copies of the first group's, though none makes another spare.
using Family = std::vector<Group>;

struct Judge {
  using Relation = std::function<bool(std::size_t, std::size_t)>;

  Relation are_copies;
  Relation makes_spare;  // the first the second; never both ways
  Relation precedes;     // a strict total order, for the result
};

// Puts each of `count` files in one family. A file is judged against a bounded number of those
// before it, so copies should be numbered close to each other.
std::vector<Family> arrange_in_families(std::size_t count, const Judge& judge);

}  // namespace quadrat::copies
