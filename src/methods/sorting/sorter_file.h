#pragma once

// A sorter as one file; docs/sorting.md gives the format.

#include <cstdint>
#include <span>
#include <string_view>

#include "methods/sorting/sorter.h"

namespace quadrat::sorting {

Bytes encode(const Sorter& sorter);

// Whether the file begins as a sorter's does.
bool is_sorter(std::span<const std::uint8_t> file);

// Throws Error, naming `source`, if the bytes are not a sorter, are damaged or are of a newer
// format.
Sorter decode(std::span<const std::uint8_t> file, std::string_view source);

}  // namespace quadrat::sorting
