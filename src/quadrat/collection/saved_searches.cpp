#include "quadrat/collection/saved_searches.h"

#include <fmt/ranges.h>

#include "quadrat/base/text.h"
#include "quadrat/catalog/marks.h"
#include "quadrat/collection/query_json.h"

namespace quadrat {
namespace {

constexpr auto kOwner = catalog::MarkOwner::search;

std::vector<std::string> search_names(catalog::Database& database) {
  std::vector<std::string> names;
  catalog::Rows rows = database.query("SELECT name FROM searches ORDER BY name");
  while (rows.next()) names.push_back(rows.text(0));
  return names;
}

SavedSearch read_search(catalog::Database& database, const std::string& name) {
  catalog::Rows rows =
      database.query("SELECT query, last_content FROM searches WHERE name = ?", {name});
  if (!rows.next()) {
    const auto names = search_names(database);
    throw UsageError("there is no saved search '{}'{}{}", name,
                     names.empty() ? "" : "; there are: ", fmt::join(names, ", "));
  }
  SavedSearch saved{name, rows.cbor(0), rows.integer(1)};
  for (catalog::Mark& mark : catalog::read_marks(database, kOwner, name)) {
    saved.query.examples.push_back({.address = std::move(mark.address),
                                    .relevance = mark.relevance,
                                    .hash = std::move(mark.hash),
                                    .vectors = std::move(mark.vectors)});
  }
  return saved;
}

}  // namespace

void save_search(Collection& collection, const std::string& name, const Query& query,
                 const Answer& answer, bool replace) {
  if (trim(name).empty()) throw UsageError("a saved search needs a name");
  Session session = collection.write();
  catalog::Database& database = session.database();
  if (!replace && database.integer("SELECT 1 FROM searches WHERE name = ?", {name}) != 0) {
    throw UsageError("'{}' is already a saved search; resume it, or replace it", name);
  }
  database.execute("REPLACE INTO searches VALUES (?, ?, ?)",
                   {name, catalog::Blob(Json::to_cbor(query)), answer.last_content});
  catalog::remove_marks(database, kOwner, name);
  for (const Example& example : answer.examples) {
    catalog::add_mark(database, kOwner,
                      {name, example.hash, example.address, example.relevance, example.vectors});
  }
  session.commit();
}

SavedSearch load_search(Collection& collection, const std::string& name) {
  collection.require_exists();
  return read_search(collection.read().database(), name);
}

void delete_search(Collection& collection, const std::string& name) {
  collection.require_exists();
  Session session = collection.write();
  read_search(session.database(), name);
  session.database().execute("DELETE FROM searches WHERE name = ?", {name});
  catalog::remove_marks(session.database(), kOwner, name);
  session.commit();
}

std::vector<SavedSearch> saved_searches(Collection& collection) {
  if (!collection.exists()) return {};
  const Session session = collection.read();
  std::vector<SavedSearch> searches;
  for (const std::string& name : search_names(session.database())) {
    searches.push_back(read_search(session.database(), name));
  }
  return searches;
}

}  // namespace quadrat
