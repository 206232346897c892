#pragma once

// What a person has taught a collection, and no indexing could bring back: marks, classes and saved
// searches, as JSON (docs/formats.md).

#include "quadrat/base/json_fwd.h"
#include "storage/catalog/database.h"

namespace quadrat {

struct RestoreReport {
  std::size_t marks = 0;
  std::size_t classes = 0;
  std::size_t searches = 0;
};

Json back_up(catalog::Database& database);

// Adds what the catalogue lacks, and counts it; where both have a mark, class or search, the
// catalogue's stays. Throws UsageError if `backup` is not one, or is of a newer format.
RestoreReport restore(catalog::Database& database, const Json& backup);

}  // namespace quadrat
