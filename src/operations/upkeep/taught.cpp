#include "operations/upkeep/taught.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "methods/labelling/classes.h"
#include "operations/upkeep/overlap.h"
#include "storage/catalog/labellers.h"

namespace quadrat {
namespace {

using catalog::ClassId;
using catalog::Database;
using catalog::Paths;

// By the ids of one Taught: the names that its classes have in a collection.
using Names = std::map<ClassId, std::string>;

Names own_names(const Taught& taught) {
  Names names;
  for (const catalog::StoredClass& each : taught.classes) names[each.id] = each.name;
  return names;
}

// The marks of classes, then those of each search.
std::vector<Verdict> verdicts_of(const Taught& taught, const Names& names) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(taught.counts().marks);
  for (const auto& [mark, tiles] : taught.class_marks) {
    verdicts.push_back({"", mark.hash, mark.address, names.at(mark.class_id)});
  }
  for (const auto& [search, marks] : taught.searches) {
    for (const catalog::Mark& mark : marks) {
      verdicts.push_back({search.name, mark.hash, mark.address, fmt::to_string(mark.relevance)});
    }
  }
  return verdicts;
}

Json with_names(Json query, const Taught& taught, const Names& names) {
  catalog::rename_classes(query, [&](const std::string& name) {
    for (const catalog::StoredClass& each : taught.classes) {
      if (labelling::is_same_name(each.name, name)) return names.at(each.id);
    }
    return name;
  });
  return query;
}

const Taught::Search* find_search(const Taught& taught, const std::string& name) {
  const auto found = std::ranges::find(taught.searches, name,
                                       [](const Taught::Search& each) { return each.stored.name; });
  return found == taught.searches.end() ? nullptr : &*found;
}

bool has_search(const Taught& taught, const std::string& name, const Json& query,
                const Names& names) {
  const Taught::Search* search = find_search(taught, name);
  return search != nullptr && covers(with_names(search->stored.query, taught, names), query);
}

// Its own, unless a search of that name asks for something else.
std::string name_for(const catalog::StoredSearch& search, const Taught& own) {
  std::string name = search.name;
  while (find_search(own, name) != nullptr &&
         !has_search(own, name, search.query, own_names(own))) {
    name += " (restored)";
  }
  return name;
}

enum class Tiles { with, without };

Taught read_taught(Database& database, Paths paths, Tiles tiles) {
  Taught taught{.classes = catalog::read_classes(database)};
  std::erase_if(taught.classes, [](const catalog::StoredClass& each) { return each.is_deleted; });
  for (catalog::ClassMark& mark : catalog::read_class_marks(database, paths)) {
    Taught::ClassMark& kept = taught.class_marks.emplace_back(std::move(mark));
    if (tiles == Tiles::with) kept.tiles = catalog::read_mark_tiles(database, kept.mark.id);
  }
  for (catalog::StoredSearch& search : catalog::read_stored_searches(database)) {
    auto marks = catalog::read_search_marks(database, search.name, paths);
    taught.searches.push_back({std::move(search), std::move(marks)});
  }
  return taught;
}

// This catalogue's class for each of another's, by its id there.
std::map<ClassId, catalog::TileClass> adopt(Database& database,
                                            const std::vector<catalog::StoredClass>& foreign) {
  std::vector<catalog::StoredClass> given = foreign;
  std::vector<catalog::TileClass> renamed(foreign.begin(), foreign.end());
  catalog::follow_renames(database, renamed);
  for (std::size_t i = 0; i < given.size(); ++i) {
    given[i].id = 0;
    if (given[i].token.empty()) given[i].name = renamed[i].name;  // as in a backup of format 1
  }
  std::map<ClassId, catalog::TileClass> classes;
  for (std::size_t i = 0; catalog::TileClass& own : catalog::adopt_classes(database, given)) {
    classes[foreign[i++].id] = std::move(own);
  }
  return classes;
}

std::size_t count_classes(Database& database) {
  return std::ranges::count(catalog::read_classes(database), false,
                            &catalog::TileClass::is_deleted);
}

void warn_of_contradictions(std::span<const Verdict> verdicts, std::span<const Standing> standings,
                            const Monitor& monitor) {
  const auto first = std::ranges::find(standings, Standing::contradicted);
  if (first == standings.end()) return;
  const Verdict& verdict = verdicts[first - standings.begin()];
  monitor.warn(fmt::format(
      "left out {} on items that the collection has marked otherwise, such as {} {}; to get them, "
      "remove the collection's first",
      count_of(std::ranges::count(standings, Standing::contradicted), "mark"),
      to_string(verdict.address),
      verdict.owner.empty() ? "as " + verdict.says : "in '" + as_printable(verdict.owner) + "'"));
}

std::size_t merge_labellers(Database& from, Database& to) {
  const std::vector<catalog::StoredClass> all_classes = catalog::read_classes(from);
  std::map<LabellerKind, catalog::LabellerId> current;
  for (const catalog::LabellerEntry& entry : catalog::read_labellers(to)) {
    if (entry.is_current) current.emplace(entry.kind, entry.id);
  }

  std::size_t added = 0;
  for (catalog::LabellerEntry entry : catalog::read_labellers(from)) {
    const Bytes file = catalog::read_labeller_file(from, entry.id).value();
    auto id = catalog::find_labeller_file(to, file);
    if (!id) {
      const std::vector<ClassId> foreign = catalog::classes_of_labeller(from, entry.id);
      std::vector<catalog::StoredClass> used = all_classes;
      std::erase_if(used,
                    [&](const auto& each) { return std::ranges::count(foreign, each.id) == 0; });
      const auto classes = adopt(to, used);
      std::vector<ClassId> links;
      links.reserve(foreign.size());
      for (const ClassId each : foreign) links.push_back(classes.at(each).id);
      // The marks that it saw have other ids here.
      if (entry.last_mark > 0) entry.last_mark = catalog::last_mark(to);
      entry.is_of_marks = false;
      id = catalog::add_labeller(to, entry, file, links);
      ++added;
    }
    if (entry.is_current) current.emplace(entry.kind, *id);
  }
  if (added == 0) return 0;
  for (const auto& [kind, id] : current) catalog::make_current(to, id);
  return added;
}

}  // namespace

RestoreReport& RestoreReport::operator+=(const RestoreReport& other) {
  marks += other.marks;
  classes += other.classes;
  searches += other.searches;
  labellers += other.labellers;
  return *this;
}

RestoreReport Taught::counts() const {
  RestoreReport report{class_marks.size(), classes.size(), searches.size()};
  for (const Search& search : searches) report.marks += search.marks.size();
  return report;
}

Taught read_taught(Database& database) {
  try {
    return read_taught(database, Paths::present, Tiles::with);
  } catch (const Error&) {
    return read_taught(database, Paths::as_marked, Tiles::with);
  }
}

RestoreReport add_taught(Database& database, Taught taught, const Monitor& monitor) {
  const std::size_t classes_before = count_classes(database);
  const auto classes = adopt(database, taught.classes);
  RestoreReport report{.classes = count_classes(database) - classes_before};
  Names names;
  for (const auto& [id, adopted] : classes) names[id] = adopted.name;

  const Taught own = read_taught(database, Paths::present, Tiles::without);
  for (auto& [search, marks] : taught.searches) {
    search.query = with_names(std::move(search.query), taught, names);
    const std::string name = std::exchange(search.name, name_for(search, own));
    if (!catalog::add_stored_search(database, search)) continue;
    ++report.searches;
    if (search.name == name) continue;
    monitor.warn(
        fmt::format("the saved search '{}' asks for something else here, so this one is '{}'",
                    as_printable(name), as_printable(search.name)));
  }

  std::vector<Verdict> verdicts = verdicts_of(taught, names);
  for (Verdict& each : verdicts) {
    each.present_path = catalog::present_path_of(database, each.hash, each.address.path);
  }
  const std::vector<Standing> standings = standings_of(verdicts, verdicts_of(own, own_names(own)));
  auto standing = standings.begin();
  for (auto& [mark, tiles] : taught.class_marks) {
    if (*standing++ != Standing::missing) continue;
    mark.class_id = classes.at(mark.class_id).id;
    report.marks += catalog::add_class_mark(database, mark, tiles) != 0 ? 1 : 0;
  }
  for (const auto& [search, marks] : taught.searches) {
    for (const catalog::Mark& mark : marks) {
      if (*standing++ != Standing::missing) continue;
      catalog::add_search_mark(database, search.name, mark);
      ++report.marks;
    }
  }
  catalog::erase_superseded_marks(database);
  warn_of_contradictions(verdicts, standings, monitor);
  return report;
}

RestoreReport count_missing(const Taught& earlier, const Taught& later) {
  RestoreReport missing;
  Names names = own_names(earlier);
  for (const catalog::StoredClass& each : earlier.classes) {
    auto heir = std::ranges::find(later.classes, each.token, &catalog::StoredClass::token);
    if (heir == later.classes.end()) {
      heir = std::ranges::find_if(later.classes, [&](const catalog::StoredClass& other) {
        return labelling::is_same_name(other.name, each.name);
      });
    }
    if (heir == later.classes.end()) {
      ++missing.classes;
    } else {
      names[each.id] = heir->name;
    }
  }
  const Names later_names = own_names(later);
  for (const auto& [search, marks] : earlier.searches) {
    const Json query = with_names(search.query, earlier, names);
    missing.searches += has_search(later, search.name, query, later_names) ? 0 : 1;
  }
  const auto standings = standings_of(verdicts_of(earlier, names), verdicts_of(later, later_names));
  missing.marks = standings.size() - std::ranges::count(standings, Standing::kept);
  return missing;
}

RestoreReport merge_taught(Database& from, Database& to, const Monitor& monitor) {
  RestoreReport report = add_taught(to, read_taught(from), monitor);
  report.labellers = merge_labellers(from, to);
  return report;
}

}  // namespace quadrat
