#pragma once

// Lists of classes, and their names and colours as people write them.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/base/json_fwd.h"
#include "quadrat/labelling/labels.h"

namespace quadrat::semantic {

using labelling::Label;
using labelling::TileClass;
using Classes = std::vector<TileClass>;

// Names match in any letter case.
std::optional<Label> find_class(const Classes& classes, std::string_view name);

// Throws UsageError, listing the known classes, if there is none of that name.
Label require_class(const Classes& classes, std::string_view name);

// The class of that name, which is added if it is new, as yet without colour or code.
Label add_class(Classes& classes, std::string_view name);

// "#3C1098".
std::string colour_text(std::uint32_t colour);
std::optional<std::uint32_t> parse_colour(std::string_view text);

// {id, code, name, colour}, and a list of those.
Json json_of(const TileClass& shown);
Json json_of(const Classes& classes);

}  // namespace quadrat::semantic
