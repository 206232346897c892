#pragma once

#include <span>
#include <string>
#include <vector>

#include "quadrat/collection/collection.h"
#include "quadrat/search/query.h"

namespace quadrat {

struct SavedSearch {
  std::string name;
  Query query;                    // its examples carry their vectors, so they need no files
  std::int64_t last_content = 0;  // as Filter::newer_than, gives what was indexed since
};

// Keeps a query with its clauses as the answer filled them in, but not `among`, `keep` or the
// layer. Throws if the name is taken, unless `replace`.
//
// This and delete_search announce a loss of marks to the monitor, if the search had more than one.
void save_search(Collection& collection, const std::string& name, const Query& query,
                 const Answer& answer, bool replace, const Monitor& monitor = {});

// Adds the new marks and words of a resumed search to what is saved by now, which another process
// may have added to as well. Its options, and what counts as new, stay as they were.
void extend_search(Collection& collection, const std::string& name, const Query& query,
                   const Answer& answer);

// Both throw UsageError, listing the names that there are, for an unknown one.
SavedSearch load_search(Collection& collection, const std::string& name);
void delete_search(Collection& collection, const std::string& name, const Monitor& monitor = {});

// Gives each example that the named search also holds the vectors of that mark, so that it needs no
// file. An unknown name holds none.
void recall_marks(Collection& collection, const std::string& name, std::span<Example> examples);

// In order of name, with each example where its content is now.
std::vector<SavedSearch> saved_searches(Collection& collection);

}  // namespace quadrat
