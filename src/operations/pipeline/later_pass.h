#pragma once

// A pass that adds analyses to contents whose frames are known.

#include <span>
#include <string>
#include <vector>

#include "protocol/requests/analysers.h"
#include "quadrat/collection/collection.h"
#include "storage/sources/scan.h"

namespace quadrat {

// Gives the pass's analyses to the files under `roots` that want them and are among those
// `at_hand`, which are in order of path. Returns the paths that gained one.
std::vector<std::string> later_pass(Collection& collection, IndexPass pass,
                                    std::span<const std::string> roots,
                                    std::span<const FoundFile> at_hand,
                                    const ExtractSettings& settings, const Monitor& monitor);

}  // namespace quadrat
