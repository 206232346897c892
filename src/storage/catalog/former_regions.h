#pragma once

// Format 1 took the regions of rasters and some HEIFs in their pixels as they are stored, where
// today's are in the upright picture. Only the file tells whether those differ, so until it has
// been seen, a mark of format 1 on a region of any picture is flagged `is_as_stored`.

#include <optional>
#include <string>
#include <vector>

#include "storage/catalog/class_marks.h"

namespace quadrat::catalog {

struct FormerRegion {
  MarkId mark = 0;  // of a class or of a search
  Region region;
};

// Where the files of the flagged marks are now.
std::vector<std::string> paths_with_former_regions(Database& database);

// Those on this content, whatever its sidecars.
std::vector<FormerRegion> read_former_regions(Database& database, const std::string& hash);

// Clears the flag. `upright` is the mark's new region, if its picture is turned; the mark goes if
// that has been given a class since.
void settle_region(Database& database, MarkId mark, const std::optional<Region>& upright);

}  // namespace quadrat::catalog
