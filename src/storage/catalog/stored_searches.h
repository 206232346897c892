#pragma once

// Saved searches, without their marks (marks.h).

#include <functional>
#include <string>
#include <vector>

#include "base/json.h"
#include "storage/catalog/database.h"

namespace quadrat::catalog {

struct StoredSearch {
  std::string name;
  Json query;
};

// In order of name. A damaged query comes back empty: it must not keep the marks from being saved.
std::vector<StoredSearch> read_stored_searches(Database& database);

// False, changing nothing, if the name is taken.
bool add_stored_search(Database& database, const StoredSearch& search);
void update_stored_query(Database& database, const std::string& name, const Json& query);

// A query of catalogue 1 or backup 1 in today's form.
Json upgrade_query(Json query);

// Replaces each name of a class in a stored query.
void rename_classes(Json& query, const std::function<std::string(const std::string&)>& renamed);

}  // namespace quadrat::catalog
