#include "storage/catalog/stored_searches.h"

namespace quadrat::catalog {

std::vector<StoredSearch> read_stored_searches(Database& database) {
  std::vector<StoredSearch> searches;
  for (Rows rows = database.query("SELECT name, query FROM searches ORDER BY name"); rows.next();) {
    searches.push_back({rows.text(0), rows.is_sound(1) ? rows.cbor(1) : Json::object()});
  }
  return searches;
}

bool add_stored_search(Database& database, const StoredSearch& search) {
  return database.integer("INSERT OR IGNORE INTO searches VALUES (?, ?, 0) RETURNING 1",
                          {search.name, Blob(Json::to_cbor(search.query))}) != 0;
}

void update_stored_query(Database& database, const std::string& name, const Json& query) {
  database.execute("UPDATE searches SET query = ? WHERE name = ?",
                   {Blob(Json::to_cbor(query)), name});
}

Json upgrade_query(Json query) { return query; }

void rename_classes(Json& query, const std::function<std::string(const std::string&)>& renamed) {
  if (!query.contains("by_labels")) return;
  Json& wanted = query["by_labels"];
  if (wanted.contains("shares")) {
    Json shares = Json::object();
    for (const auto& [name, share] : wanted["shares"].items()) shares[renamed(name)] = share;
    wanted["shares"] = std::move(shares);
  }
  if (!wanted.contains("grid")) return;
  for (Json& row : wanted["grid"]) {
    for (Json& cell : row) cell = renamed(cell.get<std::string>());
  }
}

}  // namespace quadrat::catalog
