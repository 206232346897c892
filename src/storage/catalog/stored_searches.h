#pragma once

// Saved searches, without their marks (marks.h). docs/formats.md describes a stored query.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "storage/catalog/marks.h"

namespace quadrat::catalog {

struct StoredSearch {
  std::string name;
  Json query;
  std::int64_t last_content = 0;  // what is indexed after it counts as new
};

// Both in order of name. A damaged query comes back empty: it must not keep the marks from being
// saved.
std::vector<StoredSearch> read_stored_searches(Database& database);
std::vector<std::string> stored_search_names(Database& database);

std::optional<StoredSearch> find_stored_search(Database& database, const std::string& name);

// False, changing nothing, if the name is taken.
bool add_stored_search(Database& database, const StoredSearch& search);
void write_stored_search(Database& database, const StoredSearch& search);
void update_stored_query(Database& database, const std::string& name, const Json& query);
void remove_stored_search(Database& database, const std::string& name);

// Whether a layout or shares were taken from an example at this path, or below it.
bool has_example_under(Database& database, const std::string& path);

// For before the files are removed. A layout or shares pass to a copy of their example that stays,
// or else stand alone. Returns how many are erased, because they knew nothing but their example.
std::size_t forget_examples(Database& database, const IsForgotten& is_forgotten);

// A query of catalogue 1 or backup 1 in today's form.
Json upgrade_query(Json query);

// Replaces each name of a class in a stored query.
void rename_classes(Json& query, const std::function<std::string(const std::string&)>& renamed);

}  // namespace quadrat::catalog
