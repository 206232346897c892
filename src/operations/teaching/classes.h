#pragma once

// The names and colours of classes.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "methods/labelling/labels.h"
#include "quadrat/base/json_fwd.h"

namespace quadrat::semantic {

using labelling::Label;
using labelling::TileClass;
using Classes = std::vector<TileClass>;

// Names match in any letter case.
std::optional<Label> find_class(const Classes& classes, std::string_view name);

// Throws UsageError, listing the known classes, if there is none of that name.
Label require_class(const Classes& classes, std::string_view name);

// The class of that name, which is added if it is new: with an unused colour unless one is given.
Label add_class(Classes& classes, std::string_view name, std::optional<std::uint32_t> colour = {});

// "#3C1098".
std::string colour_text(std::uint32_t colour);
std::optional<std::uint32_t> parse_colour(std::string_view text);

// [{name, colour}].
Json json_of(const Classes& classes);

}  // namespace quadrat::semantic
