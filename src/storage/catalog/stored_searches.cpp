#include "storage/catalog/stored_searches.h"

#include <algorithm>

#include "base/files.h"
#include "storage/catalog/files.h"

namespace quadrat::catalog {
namespace {

Address address_of(const Json& source) {
  return parse_address(source.at("item").get<std::string>());
}

// False if the clause cannot do without its example.
bool forget_example(Database& database, Json& clause, const IsForgotten& is_forgotten) {
  if (!clause.contains("source")) return true;
  Address address = address_of(clause["source"]);
  const auto content = find_content(database, clause["source"].value("hash", ""));
  const std::vector<File> files =
      content ? files_with_content(database, content->id) : std::vector<File>();
  const auto heir = std::ranges::find_if_not(files, is_forgotten, &File::path);
  if (heir != files.end()) {
    if (is_forgotten(address.path)) address.path = heir->path;
    clause["source"]["item"] = to_string(address);
    return true;
  }
  if (files.empty() && !is_forgotten(address.path)) return true;
  clause.erase("source");
  return clause.contains("seen") || !clause.value("shares", Json()).empty();
}

}  // namespace

std::vector<StoredSearch> read_stored_searches(Database& database) {
  std::vector<StoredSearch> searches;
  for (Rows rows = database.query("SELECT name, query FROM searches ORDER BY name"); rows.next();) {
    searches.push_back({rows.text(0), rows.is_sound(1) ? rows.cbor(1) : Json::object()});
  }
  return searches;
}

std::vector<std::string> stored_search_names(Database& database) {
  std::vector<std::string> names;
  Rows rows = database.query("SELECT name FROM searches ORDER BY name");
  while (rows.next()) names.push_back(rows.text(0));
  return names;
}

std::optional<StoredSearch> find_stored_search(Database& database, const std::string& name) {
  Rows rows = database.query("SELECT query, last_content FROM searches WHERE name = ?", {name});
  if (!rows.next()) return std::nullopt;
  return StoredSearch{name, rows.cbor(0), rows.integer(1)};
}

bool add_stored_search(Database& database, const StoredSearch& search) {
  return database.integer("INSERT OR IGNORE INTO searches VALUES (?, ?, ?) RETURNING 1",
                          {search.name, Blob(Json::to_cbor(search.query)), search.last_content}) !=
         0;
}

void write_stored_search(Database& database, const StoredSearch& search) {
  database.execute("REPLACE INTO searches VALUES (?, ?, ?)",
                   {search.name, Blob(Json::to_cbor(search.query)), search.last_content});
}

void update_stored_query(Database& database, const std::string& name, const Json& query) {
  database.execute("UPDATE searches SET query = ? WHERE name = ?",
                   {Blob(Json::to_cbor(query)), name});
}

void remove_stored_search(Database& database, const std::string& name) {
  database.execute("DELETE FROM searches WHERE name = ?", {name});
}

bool has_example_under(Database& database, const std::string& path) {
  for (const StoredSearch& search : read_stored_searches(database)) {
    for (const Json& clause : search.query.value("labels", Json())) {
      if (clause.contains("source") && is_within(address_of(clause["source"]).path, path))
        return true;
    }
  }
  return false;
}

std::size_t forget_examples(Database& database, const IsForgotten& is_forgotten) {
  std::size_t erased = 0;
  for (StoredSearch& search : read_stored_searches(database)) {
    if (!search.query.contains("labels")) continue;
    Json& clauses = search.query["labels"];
    Json kept = Json::array();
    for (Json clause : clauses) {
      if (forget_example(database, clause, is_forgotten)) kept.push_back(std::move(clause));
    }
    if (kept == clauses) continue;
    erased += clauses.size() - kept.size();
    clauses = std::move(kept);
    update_stored_query(database, search.name, search.query);
  }
  return erased;
}

void rename_classes(Json& query, const std::function<std::string(const std::string&)>& renamed) {
  const auto rename_all = [&](Json& names) {
    for (Json& name : names) name = renamed(name.get<std::string>());
  };
  if (query.contains("filter") && query["filter"].contains("classes")) {
    rename_all(query["filter"]["classes"]);
  }
  if (!query.contains("labels")) return;
  for (Json& clause : query["labels"]) {
    if (clause.contains("grid")) std::ranges::for_each(clause["grid"], rename_all);
    if (clause.contains("seen")) rename_all(clause["seen"].at("classes"));
    if (!clause.contains("shares")) continue;
    Json shares = Json::object();
    for (const auto& [name, share] : clause["shares"].items()) shares[renamed(name)] = share;
    clause["shares"] = std::move(shares);
  }
}

}  // namespace quadrat::catalog
