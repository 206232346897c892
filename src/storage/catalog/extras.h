#pragma once

// The names of the extra analysers that a collection has asked for. They give no vectors, so
// collections that differ in them alone still merge, and answer as shards.

#include <string>
#include <vector>

#include "storage/catalog/database.h"

namespace quadrat::catalog {

std::vector<std::string> read_extras(Database& database);
bool has_extra(Database& database, const std::string& name);

// Returns whether that changed anything.
bool set_extra(Database& database, const std::string& name, bool is_wanted);

}  // namespace quadrat::catalog
