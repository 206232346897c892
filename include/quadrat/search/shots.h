#pragma once

#include <filesystem>

#include "quadrat/collection/collection.h"
#include "quadrat/records/record.h"

namespace quadrat {

// A video's info with its shots: from the catalogue if it is indexed, else by reading it, which
// does not index it. Draws the key frames as one picture too, unless `storyboard` is empty.
MediaInfo find_shots(Collection& collection, const std::filesystem::path& video,
                     const std::filesystem::path& storyboard = {}, const Monitor& monitor = {});

}  // namespace quadrat
