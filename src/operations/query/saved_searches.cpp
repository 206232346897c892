#include "quadrat/search/saved_searches.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "operations/query/query_json.h"
#include "operations/query/whereabouts.h"
#include "storage/catalog/marks.h"
#include "storage/catalog/stored_searches.h"

namespace quadrat {
namespace {

// Beside the stored query, by hash: a mark whose file has gone must still know its scale.
constexpr const char* kGroundSizes = "ground_sizes";

SavedSearch search_from(const catalog::StoredSearch& stored, catalog::Database& database) {
  SavedSearch saved{stored.name, stored.query, stored.last_content};
  const Json ground_sizes = stored.query.value(kGroundSizes, Json::object());
  for (catalog::Mark& mark : catalog::read_search_marks(database, stored.name)) {
    saved.query.examples.push_back({.address = std::move(mark.address),
                                    .relevance = mark.relevance,
                                    .hash = mark.hash,
                                    .ground_size = ground_sizes.value(mark.hash, 0.0),
                                    .vectors = std::move(mark.vectors),
                                    .band_settings = std::move(mark.band_settings)});
  }
  return saved;
}

std::optional<SavedSearch> find_search(catalog::Database& database, const std::string& name) {
  const auto stored = catalog::find_stored_search(database, name);
  return stored ? std::optional(search_from(*stored, database)) : std::nullopt;
}

SavedSearch require_search(catalog::Database& database, const std::string& name) {
  if (auto saved = find_search(database, name)) return std::move(*saved);
  const auto names = catalog::stored_search_names(database);
  throw UsageError("there is no saved search '{}'{}{}", name,
                   names.empty() ? "" : "; there are: ", fmt::join(names, ", "));
}

void write_search(catalog::Database& database, const SavedSearch& saved) {
  Json query = saved.query;
  std::set<std::pair<std::string, std::optional<Region>>> as_stored;
  for (const catalog::Mark& mark : catalog::read_search_marks(database, saved.name)) {
    if (mark.is_as_stored) as_stored.emplace(mark.hash, mark.address.region);
  }
  catalog::remove_search_marks(database, saved.name);
  for (const Example& mark : saved.query.examples) {
    if (mark.ground_size > 0) query[kGroundSizes][mark.hash] = mark.ground_size;
  }
  catalog::write_stored_search(database, {saved.name, query, saved.last_content});
  for (const Example& mark : saved.query.examples) {
    catalog::add_search_mark(
        database, saved.name,
        {mark.hash, mark.address, mark.relevance, mark.vectors, mark.band_settings,
         as_stored.contains({mark.hash, mark.address.region})});
  }
}

std::string key_of(const Example& example) {
  Address address = example.address;
  address.path = absolute_path(address.path);
  return to_string(address);
}

// What `marks` are after a search. An example that it was newly given replaces the mark of its
// address. The others stay, and gain the vectors that it found.
std::vector<Example> marks_after(std::vector<Example> marks, const Query& query,
                                 const Answer& answer) {
  std::set<std::string> given;
  std::set<std::string> given_hashes;  // these may have been followed to another address
  for (const Example& example : query.examples) {
    if (!example.vectors.empty()) continue;
    given.insert(key_of(example));
    given_hashes.insert(example.hash);
  }
  for (const Example& example : answer.examples) {
    if (given_hashes.contains(example.hash)) given.insert(key_of(example));
  }
  std::erase_if(marks, [&](const Example& mark) { return given.contains(key_of(mark)); });

  std::map<std::string, std::size_t> positions;
  for (std::size_t i = 0; i < marks.size(); ++i) positions[key_of(marks[i])] = i;
  for (Example example : answer.examples) {
    const std::string key = key_of(example);
    const auto known = positions.find(key);
    if (given.contains(key)) {
      marks.push_back(std::move(example));
    } else if (known != positions.end() && marks[known->second].hash == example.hash) {
      example.relevance = marks[known->second].relevance;
      marks[known->second] = std::move(example);
    }
  }
  return marks;
}

void add_new_phrases(std::vector<std::string>& phrases, const std::vector<std::string>& more) {
  for (const std::string& phrase : more) {
    if (std::ranges::find(phrases, phrase) == phrases.end()) phrases.push_back(phrase);
  }
}

// A search of one example holds no judgement that typing it again would not bring back.
void announce_lost_marks(const SavedSearch& saved, std::span<const Example> kept,
                         const Monitor& monitor) {
  std::set<std::string> keys;
  for (const Example& example : kept) keys.insert(key_of(example));
  const auto lost = std::ranges::count_if(
      saved.query.examples, [&](const Example& mark) { return !keys.contains(key_of(mark)); });
  if (lost > 0 && saved.query.examples.size() > 1) {
    monitor.announce_loss(fmt::format("this erases {} of the saved search '{}'",
                                      count_of(lost, "mark"), as_printable(saved.name)));
  }
}

}  // namespace

void save_search(Collection& collection, const std::string& name, const Query& query,
                 const Answer& answer, bool replace, const Monitor& monitor) {
  if (trim(name).empty()) throw UsageError("a saved search needs a name");
  SavedSearch saved{name, query, answer.last_content};
  saved.query.examples = answer.examples;
  saved.query.labels = answer.labels;
  // Not while writing, which would keep every other writer waiting for the user's answer.
  if (const auto before = find_search(collection.read().database(), name); before && replace) {
    announce_lost_marks(*before, saved.query.examples, monitor);
  }
  Session session = collection.write();
  if (!replace && catalog::find_stored_search(session.database(), name)) {
    throw UsageError("'{}' is already a saved search; resume it, or replace it", name);
  }
  write_search(session.database(), saved);
  session.commit();
}

void extend_search(Collection& collection, const std::string& name, const Query& query,
                   const Answer& answer) {
  Session session = collection.write();
  SavedSearch saved = require_search(session.database(), name);
  saved.query.examples = marks_after(std::move(saved.query.examples), query, answer);
  add_new_phrases(saved.query.text, query.text);
  add_new_phrases(saved.query.not_text, query.not_text);
  if (Json(saved.query.labels) == Json(query.labels)) saved.query.labels = answer.labels;
  write_search(session.database(), saved);
  session.commit();
}

SavedSearch load_search(Collection& collection, const std::string& name) {
  collection.require_exists();
  return require_search(collection.read().database(), name);
}

void delete_search(Collection& collection, const std::string& name, const Monitor& monitor) {
  announce_lost_marks(load_search(collection, name), {}, monitor);
  Session session = collection.write();
  catalog::remove_search_marks(session.database(), name);
  catalog::remove_stored_search(session.database(), name);
  session.commit();
}

void recall_marks(Collection& collection, const std::string& name, std::span<Example> examples) {
  collection.require_exists();
  const auto saved = find_search(collection.read().database(), name);
  if (!saved) return;
  for (const Example& mark : saved->query.examples) {
    for (Example& example : examples) {
      Address moved = example.address;
      if (example.hash == mark.hash) moved.path = mark.address.path;
      if (moved != mark.address) continue;
      const double relevance = example.relevance;
      example = mark;
      example.relevance = relevance;
    }
  }
}

std::vector<SavedSearch> saved_searches(Collection& collection) {
  if (!collection.exists()) return {};
  const Session session = collection.read();
  catalog::Database& database = session.database();
  Presences presences(database);
  std::vector<SavedSearch> searches;
  for (const std::string& name : catalog::stored_search_names(database)) {
    Query& query = searches.emplace_back(require_search(database, name)).query;
    for (Example& mark : query.examples) locate(mark, database, presences, {});
    for (LabelClause& clause : query.labels) {
      if (clause.source && !clause.source->hash.empty()) {
        locate(*clause.source, database, presences, {});
      }
    }
  }
  return searches;
}

}  // namespace quadrat
