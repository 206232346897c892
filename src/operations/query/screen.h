#pragma once

#include <set>
#include <vector>

#include "operations/query/folding.h"

namespace quadrat {

// Fills a screen of k hits from a ranking, so that one scene does not take them all.
class Screen {
 public:
  // `crowding` holds the rows around the examples, which get at most a fifth of the screen while
  // there are others.
  Screen(const Folding& folding, const Query& query, std::set<RowId> crowding = {})
      : folding_(folding), items_(folding.items), query_(query), crowding_(std::move(crowding)) {}

  // Takes the ranking from its start; `is_complete` says that no row follows its last. Returns
  // fewer than k candidates only if the ranking was too short.
  std::vector<Candidate> fill(std::span<const Candidate> ranking, bool is_complete) const;

 private:
  Folding folding_;
  Items& items_;
  const Query& query_;
  std::set<RowId> crowding_;
};

}  // namespace quadrat
