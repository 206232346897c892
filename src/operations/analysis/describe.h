#pragma once

#include <optional>

#include "quadrat/collection/collection.h"
#include "quadrat/records/record.h"
#include "storage/catalog/contents.h"

namespace quadrat {

// Has a worker run every analyser of the settings on a file, and stores nothing. The monitor's
// progress runs from 0 to 1.
Record describe_in_worker(Collection& collection, const std::filesystem::path& path,
                          const ExtractSettings& settings, int threads, const Monitor& monitor);

// The stored content that a file has now, indexed under this path or another. If the file cannot
// be reached but was indexed, the content that it had.
std::optional<catalog::Content> stored_content(catalog::Database& database,
                                               const std::filesystem::path& path,
                                               const Monitor& monitor);

}  // namespace quadrat
