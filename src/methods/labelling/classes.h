#pragma once

// What a class may be called, which colour it gets, and which tiles a mark gives to it.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "quadrat/base/image.h"
#include "quadrat/labelling/labels.h"

namespace quadrat::labelling {

// Whether the text has 1 to 200 bytes, and all of it is printable.
bool is_class_name(std::string_view name);

// The name without spaces around it. Throws UsageError if that cannot name a class.
std::string class_name(std::string_view typed);

// Names match in any letter case.
bool is_same_name(std::string_view a, std::string_view b);

// Another class may have taken a deleted one's name, and a merge may have made two into one. The
// deleted or later one gets " (former)".
void name_apart(std::span<TileClass> classes);

// The value of a text such as "12", as the id of a class.
std::optional<std::int32_t> parse_code(std::string_view text);

// A colour that is not taken, and that suits the name where it can: "open water" is blue.
std::uint32_t default_colour(std::string_view name, std::span<const std::uint32_t> taken);

// The cells that a region mostly covers, else the one under its centre. No region means all cells.
std::vector<std::uint32_t> cells_under(const std::optional<Region>& region, const TileGrid& grid);

// A mark keeps the vectors of this many of its cells, evenly spread if it has more.
inline constexpr std::size_t kMostCellsKept = 4096;
std::vector<std::uint32_t> cells_to_keep(const std::optional<Region>& region, const TileGrid& grid);

}  // namespace quadrat::labelling
