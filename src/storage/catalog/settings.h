#pragma once

#include "quadrat/collection/settings.h"
#include "storage/catalog/database.h"

namespace quadrat::catalog {

Settings read_settings(Database& database);
void write_settings(Database& database, const Settings& settings);

}  // namespace quadrat::catalog
