#pragma once

#include <span>
#include <unordered_map>

#include "quadrat/collection/collection.h"
#include "storage/catalog/files.h"

namespace quadrat {

// For the content of each file, one content that it shares with all that show the same. Pictures
// are judged by their thumbnails, and where those may deceive, by their files. Videos that may be
// copies are read. A file that cannot be read gives a warning.
std::unordered_map<catalog::ContentId, catalog::ContentId> group_contents(
    Collection& collection, catalog::Database& database, std::span<const catalog::File> files,
    const Monitor& monitor);

}  // namespace quadrat
