#pragma once

#include "quadrat/collection/settings.h"
#include "storage/catalog/database.h"

namespace quadrat::catalog {

Settings read_settings(Database& database);
void write_settings(Database& database, const Settings& settings);

// Whether the user has said that they want no model, so that none is offered.
bool is_model_declined(Database& database);
void decline_model(Database& database);

}  // namespace quadrat::catalog
