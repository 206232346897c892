#pragma once

#include <set>

#include "operations/query/selection.h"

namespace quadrat {

// The rows that may answer a query: those that pass its filters and can be compared with its
// examples, less the examples themselves. What is left out without being asked is counted in a
// warning.
Selection scope_of(Collection& collection, const Query& query, std::span<const Example> examples,
                   ExtractorSet needed, Items& items, const Monitor& monitor);

// The tiles close around the examples. They resemble them because they are the same ground.
std::set<RowId> rows_around(std::span<const Example> examples, Items& items);

// So that a mistyped folder does not pass for one that holds no match.
void warn_of_unknown_folders(Collection& collection, const Filter& filter, const Monitor& monitor);

}  // namespace quadrat
