#pragma once

#include <filesystem>
#include <vector>

#include "protocol/requests/drawings.h"
#include "quadrat/collection/collection.h"

namespace quadrat {

using requests::kMostSheetCells;
using requests::SheetCell;

// Has a worker draw the cells as one picture, in the format of the path's extension.
void draw_sheet(Collection& collection, std::vector<SheetCell> cells,
                const std::filesystem::path& path, const Monitor& monitor);

}  // namespace quadrat
