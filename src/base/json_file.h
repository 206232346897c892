#pragma once

#include <filesystem>

#include "quadrat/base/json_fwd.h"

namespace quadrat {

// Reads a file of up to 1 GiB with parse_json.
Json read_json(const std::filesystem::path& path);

}  // namespace quadrat
