#pragma once

#include "quadrat/collection/settings.h"
#include "storage/catalog/database.h"

namespace quadrat::catalog {

Settings read_settings(Database& database);
void write_settings(Database& database, const Settings& settings);

// Whether a run of `index` has begun and has not yet looked at every file, so that some may be
// missing. The later passes do not count.
bool is_unfinished(Database& database);
void set_unfinished(Database& database, bool unfinished);

}  // namespace quadrat::catalog
