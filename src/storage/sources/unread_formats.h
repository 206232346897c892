#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace quadrat {

// For a file that the decoders have refused: the name of its format, if it is a picture or a raster
// of a kind that quadrat does not read. Goes by the first bytes, or by the name where those say
// nothing.
std::optional<std::string> unread_format(const std::filesystem::path& path);

}  // namespace quadrat
