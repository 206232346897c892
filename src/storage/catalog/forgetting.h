#pragma once

// Erasing paths from the tables of files, skipped files, files set aside and roots.

#include <functional>
#include <string>

#include "storage/catalog/database.h"

namespace quadrat::catalog {

bool knows_path_under(Database& database, const std::string& path);

// Erases those under `path` for which the test holds.
void erase_paths(Database& database, const std::string& path,
                 const std::function<bool(const std::string&)>& is_forgotten);

}  // namespace quadrat::catalog
