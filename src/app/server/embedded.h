#pragma once

#include <optional>
#include <string_view>

namespace quadrat::server {

// A file of the built page, or openapi.json. cmake/Embed.cmake writes the definition.
std::optional<std::string_view> embedded_file(std::string_view name);

}  // namespace quadrat::server
