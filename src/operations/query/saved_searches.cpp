#include "quadrat/search/saved_searches.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "operations/query/query_json.h"
#include "storage/catalog/database.h"
#include "storage/catalog/marks.h"

namespace quadrat {
namespace {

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
  const Json stored = rows.cbor(0);
  SavedSearch saved{name, stored, rows.integer(1)};
  read_field(stored, "by_labels", saved.by_labels);
  for (catalog::Mark& mark : catalog::read_search_marks(database, name)) {
    saved.query.examples.push_back({.address = std::move(mark.address),
                                    .relevance = mark.relevance,
                                    .hash = std::move(mark.hash),
                                    .vectors = std::move(mark.vectors)});
  }
  return saved;
}

std::string key_of(Address address) {
  address.path = absolute_path(address.path);
  return to_string(address);
}

// What `marks` are after a search. An example that it was newly given replaces the mark of its
// address. The others stay, even if the search could not use them, and gain the vectors it found.
std::vector<Example> marks_after(std::vector<Example> marks, const Query& query,
                                 const Answer& answer) {
  std::set<std::string> given;
  for (const Example& example : query.examples) {
    if (example.hash.empty()) given.insert(key_of(example.address));
  }
  std::erase_if(marks, [&](const Example& mark) { return given.contains(key_of(mark.address)); });

  std::map<std::string, std::size_t> positions;
  for (std::size_t i = 0; i < marks.size(); ++i) positions[key_of(marks[i].address)] = i;
  for (Example example : answer.examples) {
    const std::string key = key_of(example.address);
    const auto known = positions.find(key);
    if (given.contains(key)) {
      marks.push_back(std::move(example));
    } else if (known != positions.end() && marks[known->second].hash == example.hash) {
      marks[known->second].vectors.merge(example.vectors);
    }
  }
  return marks;
}

void add_new_phrases(std::vector<std::string>& phrases, const std::vector<std::string>& more) {
  for (const std::string& phrase : more) {
    if (std::ranges::find(phrases, phrase) == phrases.end()) phrases.push_back(phrase);
  }
}

void write_search(catalog::Database& database, const SavedSearch& saved) {
  Json stored = saved.query;
  if (!saved.by_labels.empty()) stored["by_labels"] = saved.by_labels;
  database.execute("REPLACE INTO searches VALUES (?, ?, ?)",
                   {saved.name, catalog::Blob(Json::to_cbor(stored)), saved.last_content});
  catalog::remove_search_marks(database, saved.name);
  for (const Example& mark : saved.query.examples) {
    catalog::add_search_mark(database, saved.name,
                             {mark.hash, mark.address, mark.relevance, mark.vectors});
  }
}

}  // namespace

void save_search(Collection& collection, const std::string& name, const Query& query,
                 const Answer& answer, bool replace, const Json& by_labels) {
  if (trim(name).empty()) throw UsageError("a saved search needs a name");
  Session session = collection.write();
  catalog::Database& database = session.database();
  if (!replace && database.integer("SELECT 1 FROM searches WHERE name = ?", {name}) != 0) {
    throw UsageError("'{}' is already a saved search; resume it, or replace it", name);
  }
  SavedSearch saved{name, query, answer.last_content, by_labels};
  saved.query.examples = marks_after(query.examples, query, answer);
  write_search(database, saved);
  session.commit();
}

void extend_search(Collection& collection, const std::string& name, const Query& query,
                   const Answer& answer) {
  Session session = collection.write();
  SavedSearch saved = read_search(session.database(), name);
  saved.query.examples = marks_after(std::move(saved.query.examples), query, answer);
  add_new_phrases(saved.query.text, query.text);
  add_new_phrases(saved.query.not_text, query.not_text);
  write_search(session.database(), saved);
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
  catalog::remove_search_marks(session.database(), name);
  session.commit();
}

void recall_marks(Collection& collection, const std::string& name, std::span<Example> examples) {
  collection.require_exists();
  for (const catalog::Mark& mark : catalog::read_search_marks(collection.read().database(), name)) {
    for (Example& example : examples) {
      if (example.address != mark.address) continue;
      example.hash = mark.hash;
      example.vectors = mark.vectors;
    }
  }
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
