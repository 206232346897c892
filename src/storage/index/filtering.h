#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "quadrat/collection/collection.h"
#include "quadrat/collection/filter.h"
#include "storage/catalog/files.h"

namespace quadrat {

using FileIds = std::vector<catalog::FileId>;

// The ids of the files that pass a filter, ascending; null if the filter lets everything pass.
// `database` is the collection's. The answer is kept, since each round of feedback asks again.
std::shared_ptr<const FileIds> files_passing(Collection& collection, catalog::Database& database,
                                             const Filter& filter);

// Grows whenever a file comes, goes or changes.
std::int64_t revision_of(catalog::Database& database);

}  // namespace quadrat
