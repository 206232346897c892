#pragma once

// A labeller as one file; docs/labelling.md gives the format.

#include <cstdint>
#include <span>
#include <string_view>

#include "methods/labelling/labeller.h"

namespace quadrat::labelling {

inline constexpr std::uint64_t kLargestLabellerFile = 900'000'000;  // bytes; fits a SQLite value

Bytes encode(const Labeller& labeller);

// Throws Error, naming `source`, if the bytes are not a labeller, are damaged or are of a newer
// format.
Labeller decode(std::span<const std::uint8_t> file, std::string_view source);

}  // namespace quadrat::labelling
