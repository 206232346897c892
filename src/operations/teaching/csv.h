#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "quadrat/collection/collection.h"

namespace quadrat::semantic {

using Row = std::vector<std::string>;
using Cells = std::vector<Row>;

// The cells of a CSV file, trimmed, without its blank lines. An empty `encoding` means UTF-8.
Cells read_csv(Collection& collection, const std::filesystem::path& path,
               const std::string& encoding, const Monitor& monitor);

}  // namespace quadrat::semantic
