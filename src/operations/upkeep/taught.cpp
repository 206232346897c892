#include "operations/upkeep/taught.h"

#include <algorithm>
#include <map>
#include <set>

#include "methods/labelling/classes.h"
#include "storage/catalog/labellers.h"

namespace quadrat {
namespace {

using catalog::ClassId;
using catalog::Database;
using catalog::Paths;

// Marked items, known by their content and also by their path, since a file may have been moved or
// edited. The owner is the name of a search, or empty for any class: a tile has only one.
class Places {
 public:
  void add(const std::string& owner, const std::string& hash, const Address& address) {
    places_.insert({owner, by_content(hash, address)});
    places_.insert({owner, address});
  }

  bool has(const std::string& owner, const std::string& hash, const Address& address) const {
    return places_.contains({owner, by_content(hash, address)}) ||
           places_.contains({owner, address});
  }

 private:
  static Address by_content(const std::string& hash, Address address) {
    address.path = catalog::own_hash(hash);
    return address;
  }

  std::set<std::pair<std::string, Address>> places_;
};

void for_each_mark(const Taught& taught, const auto& visit) {
  for (const auto& [mark, tiles] : taught.class_marks) visit("", mark.hash, mark.address);
  for (const auto& [search, marks] : taught.searches) {
    for (const catalog::Mark& mark : marks) visit(search.name, mark.hash, mark.address);
  }
}

Taught read_taught(Database& database, Paths paths) {
  Taught taught{.classes = catalog::read_classes(database)};
  std::erase_if(taught.classes, [](const catalog::StoredClass& each) { return each.is_deleted; });
  for (catalog::ClassMark& mark : catalog::read_class_marks(database, paths)) {
    auto tiles = catalog::read_mark_tiles(database, mark.id);
    taught.class_marks.push_back({std::move(mark), std::move(tiles)});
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
  for (catalog::StoredClass& each : given) each.id = 0;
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

std::size_t merge_labellers(Database& from, Database& to) {
  const std::vector<catalog::StoredClass> all_classes = catalog::read_classes(from);
  const std::vector<catalog::LabellerEntry> own = catalog::read_labellers(to);
  const auto own_current = std::ranges::find_if(own, &catalog::LabellerEntry::is_current);
  std::optional<catalog::LabellerId> current;
  if (own_current != own.end()) current = own_current->id;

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
    if (entry.is_current && !current) current = id;
  }
  if (added > 0 && current) catalog::make_current(to, *current);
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
  RestoreReport report{.classes = classes.size(), .searches = searches.size()};
  for_each_mark(*this, [&](const auto&...) { ++report.marks; });
  return report;
}

Taught read_taught(Database& database) {
  try {
    return read_taught(database, Paths::present);
  } catch (const Error&) {
    return read_taught(database, Paths::as_marked);
  }
}

RestoreReport add_taught(Database& database, Taught taught) {
  Places taken;
  for (const catalog::ClassMark& mark : catalog::read_class_marks(database)) {
    taken.add("", mark.hash, mark.address);
  }
  const std::size_t classes_before = count_classes(database);
  const auto classes = adopt(database, taught.classes);
  RestoreReport report{.classes = count_classes(database) - classes_before};
  for (auto& [mark, tiles] : taught.class_marks) {
    if (taken.has("", mark.hash, mark.address)) continue;
    mark.class_id = classes.at(mark.class_id).id;
    catalog::add_class_mark(database, mark, tiles);
    ++report.marks;
  }

  const auto present_name = [&](const std::string& name) {
    for (const catalog::StoredClass& each : taught.classes) {
      if (labelling::is_same_name(each.name, name)) return classes.at(each.id).name;
    }
    return name;
  };
  for (auto& [search, marks] : taught.searches) {
    catalog::rename_classes(search.query, present_name);
    report.searches += catalog::add_stored_search(database, search) ? 1 : 0;
    for (const catalog::Mark& mark : catalog::read_search_marks(database, search.name)) {
      taken.add(search.name, mark.hash, mark.address);
    }
    for (const catalog::Mark& mark : marks) {
      if (taken.has(search.name, mark.hash, mark.address)) continue;
      catalog::add_search_mark(database, search.name, mark);
      ++report.marks;
    }
  }
  return report;
}

std::size_t count_missing_marks(const Taught& earlier, const Taught& later) {
  Places kept;
  for_each_mark(later, [&](const auto&... mark) { kept.add(mark...); });
  std::size_t missing = 0;
  for_each_mark(earlier, [&](const auto&... mark) { missing += kept.has(mark...) ? 0 : 1; });
  return missing;
}

RestoreReport merge_taught(Database& from, Database& to) {
  RestoreReport report = add_taught(to, read_taught(from));
  report.labellers = merge_labellers(from, to);
  return report;
}

}  // namespace quadrat
