// The part of semantic/marks.h that lists and changes classes.

#include <algorithm>

#include "base/text.h"
#include "methods/labelling/classes.h"
#include "operations/teaching/classes.h"
#include "operations/teaching/replacing.h"
#include "quadrat/semantic/marks.h"
#include "storage/catalog/class_marks.h"
#include "storage/catalog/stored_searches.h"

namespace quadrat::semantic {
namespace {

using catalog::Database;

Classes classes_in_use(Database& database) {
  Classes classes;
  for (const catalog::StoredClass& each : catalog::read_classes(database)) {
    if (!each.is_deleted) classes.push_back(each);
  }
  return classes;
}

TileClass named_class(Database& database, const std::string& name) {
  const Classes classes = classes_in_use(database);
  return classes[require_class(classes, name)];
}

void require_free_name(Database& database, const TileClass& wanting) {
  for (const TileClass& other : classes_in_use(database)) {
    if (other.id == wanting.id || !labelling::is_same_name(other.name, wanting.name)) continue;
    throw UsageError("there is already a class '{}'", other.name);
  }
}

std::vector<ClassEntry> deleted_classes(Database& database) {
  std::vector<ClassEntry> entries;
  for (const catalog::StoredClass& each : catalog::read_classes(database)) {
    const std::size_t marks = catalog::count_deleted_marks(database, each.id);
    if (each.is_deleted || marks > 0) entries.push_back({each, marks});
  }
  return entries;
}

void define(Database& database, const std::string& name, std::optional<std::uint32_t> colour) {
  const ClassId id = catalog::adopt_class(database, name).id;
  if (colour) catalog::choose_colour(database, id, *colour);
}

void rename(Database& database, const std::string& name, const std::string& new_name) {
  TileClass renamed = named_class(database, name);
  renamed.name = labelling::class_name(new_name);
  require_free_name(database, renamed);
  catalog::update_class(database, renamed);
  for (const catalog::StoredSearch& search : catalog::read_stored_searches(database)) {
    Json query = search.query;
    catalog::rename_classes(query, [&](const std::string& used) {
      return labelling::is_same_name(used, name) ? renamed.name : used;
    });
    if (query != search.query) catalog::update_stored_query(database, search.name, query);
  }
}

void erase(Database& database, const std::string& name, const Monitor& monitor) {
  const TileClass doomed = named_class(database, name);
  for (const catalog::StoredClass& each : catalog::read_classes(database)) {
    if (each.id != doomed.id || each.marks == 0) continue;
    monitor.announce_loss(fmt::format("this deletes the class '{}' and its {}", each.name,
                                      count_of(each.marks, "mark")));
  }
  catalog::delete_class(database, doomed.id);
}

void revive(Database& database, const std::string& name) {
  std::optional<TileClass> revived;
  catalog::Deletion deletion = 0;
  for (const ClassEntry& each : deleted_classes(database)) {
    const catalog::Deletion own = catalog::last_deletion(database, each.id);
    if (!labelling::is_same_name(each.name, name) || own < deletion) continue;
    revived = each;
    deletion = own;
  }
  if (!revived) throw UsageError("no class '{}' has been deleted", as_printable(name));
  require_free_name(database, *revived);
  if (revived->is_deleted && classes_in_use(database).size() >= labelling::kMostClasses) {
    throw UsageError("there can be at most {} classes", labelling::kMostClasses);
  }
  for (const catalog::ClassMark& mark :
       catalog::read_deleted_marks(database, revived->id, deletion)) {
    const auto replaces = [&](const catalog::ClassMark& later) { return is_replaced(mark, later); };
    if (std::ranges::any_of(catalog::class_marks_at(database, mark.hash, mark.address), replaces)) {
      catalog::remove_class_mark(database, mark.id);
    }
  }
  catalog::undelete_class(database, revived->id, deletion);
}

}  // namespace

std::vector<ClassEntry> list_classes(Collection& collection) {
  if (!collection.exists()) return {};
  std::vector<ClassEntry> entries;
  for (const catalog::StoredClass& each : catalog::read_classes(collection.read().database())) {
    if (!each.is_deleted) entries.push_back({each, each.marks});
  }
  return entries;
}

std::vector<ClassEntry> list_deleted_classes(Collection& collection) {
  if (!collection.exists()) return {};
  return deleted_classes(collection.read().database());
}

void edit_classes(Collection& collection, const ClassEdits& edits, const Monitor& monitor) {
  if (!edits.deleted && !edits.undeleted && !edits.defined && !edits.renamed) return;
  Session session = collection.write();
  Database& database = session.database();
  if (edits.deleted) erase(database, *edits.deleted, monitor);
  if (edits.undeleted) revive(database, *edits.undeleted);
  if (edits.defined) define(database, edits.defined->name, edits.defined->colour);
  if (edits.renamed) rename(database, edits.renamed->name, edits.renamed->new_name);
  session.commit();
}

void define_class(Collection& collection, const std::string& name,
                  std::optional<std::uint32_t> colour) {
  edit_classes(collection, {.defined = {{name, colour}}});
}

void rename_class(Collection& collection, const std::string& name, const std::string& new_name) {
  edit_classes(collection, {.renamed = {{name, new_name}}});
}

void delete_class(Collection& collection, const std::string& name, const Monitor& monitor) {
  edit_classes(collection, {.deleted = name}, monitor);
}

void undelete_class(Collection& collection, const std::string& name) {
  edit_classes(collection, {.undeleted = name});
}

}  // namespace quadrat::semantic
