#pragma once

// The files that quadrat wrote for the user, and so may replace.

#include <string>

#include "storage/catalog/database.h"

namespace quadrat::catalog {

// The hashes of what was written at a path, separated by spaces; empty if nothing was.
std::string read_output_hashes(Database& database, const std::string& path);
void write_output_hashes(Database& database, const std::string& path, const std::string& hashes);

}  // namespace quadrat::catalog
