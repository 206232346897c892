#pragma once

// How a file is recognised. A world file or .aux.xml beside it counts as part of it, since the same
// pixels with another georeference are another place.

#include <filesystem>
#include <string>

#include "quadrat/base/monitor.h"
#include "storage/catalog/files.h"

namespace quadrat {

// Throws Error if the file is missing or not a regular file. A caller who has listed the folder and
// seen no sidecar in it can save the search for them.
catalog::Stamp stamp_of(const std::filesystem::path& path, bool may_have_sidecars = true);

std::string identity_hash(const std::filesystem::path& path, const Monitor& monitor = {},
                          bool may_have_sidecars = true);

}  // namespace quadrat
