#pragma once

// A mark on a whole picture also keeps that picture's vectors, so that it teaches a sorter when its
// file is gone. They are stored as one more tile, and so go wherever the mark does.

#include <optional>
#include <vector>

#include "operations/teaching/scenes.h"
#include "storage/catalog/class_marks.h"

namespace quadrat::semantic {

// From the catalogue if it has them, else from a worker.
std::vector<catalog::MarkTiles> describe_whole(Collection& collection, const FileOutline& file,
                                               const Address& item, const Monitor& monitor);

// Describes the marked pictures that lack the vectors which a sorter would learn from. One whose
// content is out of reach stays as it is.
void renew_picture_marks(Collection& collection, const Monitor& monitor);

// None if the mark lacks that vector, as when it was read with other bands.
std::optional<catalog::MarkTiles> kept_picture(catalog::Database& database, catalog::MarkId id,
                                               const ExtractSettings& settings);

}  // namespace quadrat::semantic
