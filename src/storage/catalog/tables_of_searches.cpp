#include "storage/catalog/files.h"
#include "storage/catalog/stored_searches.h"
#include "storage/catalog/tables.h"

namespace quadrat::catalog {
namespace {

constexpr const char* kDefinitions = R"sql(
CREATE TABLE IF NOT EXISTS searches (name TEXT PRIMARY KEY, query BLOB NOT NULL, last_content INTEGER NOT NULL);
)sql";

// Format 1 knew the example of a layout or of shares only by its path.
void note_hash(Database& database, Json& source) {
  const auto file = find_file(database, parse_address(source["item"].get<std::string>()).path);
  if (file) source["hash"] = read_content(database, file->content).hash;
}

void fill(Database& database) {
  for (const StoredSearch& search : read_stored_searches(database)) {
    Json query = upgrade_query(search.query);
    if (query == search.query) continue;
    Json& clause = query["labels"][0];
    if (clause.contains("source")) note_hash(database, clause["source"]);
    update_stored_query(database, search.name, query);
  }
}

}  // namespace

// Format 1 kept one layout, or shares, as the command's options that had asked for it.
Json upgrade_query(Json query) {
  const auto found = query.find("by_labels");
  if (found == query.end()) return query;
  const Json options = std::move(*found);
  query.erase(found);
  Json clause{{"by", options.contains("layout") || options.contains("grid") ? "layout" : "shares"},
              {"grid", options.value("grid", Json::array())},
              {"shares", options.value("shares", Json::object())},
              {"encoding", options.value("encoding", "")}};
  for (const char* name : {"layout", "shares_like"}) {
    if (options.contains(name)) clause["source"]["item"] = options[name];
  }
  query["labels"] = Json::array({clause});
  return query;
}

TableGroup search_tables() { return {kDefinitions, {}, fill}; }

}  // namespace quadrat::catalog
