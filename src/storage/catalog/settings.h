#pragma once

#include "quadrat/collection/settings.h"
#include "storage/catalog/database.h"

namespace quadrat::catalog {

Settings read_settings(Database& database);
void write_settings(Database& database, const Settings& settings);

// Whether a run of `index` has begun and not ended, so that files may be missing.
bool is_unfinished(Database& database);
void set_unfinished(Database& database, bool unfinished);

}  // namespace quadrat::catalog
