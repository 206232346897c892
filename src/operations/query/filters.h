#pragma once

// From a query's filters to a bitmap of rows.

#include "operations/ranking/scope.h"
#include "operations/ranking/stored_items.h"

namespace quadrat {

// What was left out without being asked. The counts of shards add up.
struct LeftOut {
  std::size_t unreached = 0;     // files that lack the analyses needed
  std::size_t other_ground = 0;  // files whose pixels cover much more or less ground
  std::size_t unlabelled = 0;    // files that the labeller failed on
  std::string unlabelled_cause;  // names one of those
  std::size_t among_found = 0;   // the items of Query::among that were not left out

  LeftOut& operator+=(const LeftOut& more);
  void warn(const Query& query, const Monitor& monitor) const;
};

Selection rows_passing(Collection& collection, const Filter& filter, StoredItems& items);

// The rows that pass a query's filters and can be compared with it, less its own examples.
Selection rows_for(Collection& collection, const Query& query, Needs needs, StoredItems& items,
                   LeftOut& left_out);

// So that a mistyped folder does not pass for one that holds no match.
void warn_of_unknown_folders(Collection& collection, const Filter& filter, const Monitor& monitor);
void warn_of_unknown_folder(const std::filesystem::path& folder, const Monitor& monitor);

}  // namespace quadrat
