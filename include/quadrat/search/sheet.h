#pragma once

#include <filesystem>

#include "quadrat/collection/collection.h"
#include "quadrat/search/query.h"

namespace quadrat {

// Draws an answer's examples and hits as one picture, in the format of the path's extension.
void write_sheet(Collection& collection, const Answer& answer, const std::filesystem::path& path,
                 const Monitor& monitor = {});

}  // namespace quadrat
