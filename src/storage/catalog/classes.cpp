#include "storage/catalog/classes.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "methods/labelling/classes.h"
#include "quadrat/base/error.h"

namespace quadrat::catalog {
namespace {

using Classes = std::vector<StoredClass>;

// A class in use, else the newest of the deleted ones.
StoredClass* find_named(Classes& classes, const std::string& name) {
  StoredClass* found = nullptr;
  for (StoredClass& each : classes) {
    if (!labelling::is_same_name(each.name, name)) continue;
    if (found == nullptr || found->is_deleted) found = &each;
  }
  return found;
}

StoredClass* find_match(Classes& classes, const StoredClass& given) {
  const auto same = std::ranges::find_if(classes, [&](const StoredClass& each) {
    return given.id != 0 ? each.id == given.id : !given.token.empty() && each.token == given.token;
  });
  if (same == classes.end()) return find_named(classes, given.name);
  if (given.id != 0 || !same->is_deleted) return &*same;
  // Another class may have taken a deleted one's name.
  StoredClass* heir = find_named(classes, same->name);
  return heir->is_deleted ? &*same : heir;
}

// Gives codes and colours to the classes from number `known` on.
void complete(Classes& classes, std::size_t known) {
  const auto old = std::span(classes).first(known);
  const auto added = std::span(classes).subspan(known);
  for (StoredClass& each : added) {
    if (!each.is_numbered && std::ranges::count(old, each.code, &TileClass::code) > 0)
      each.code = 0;
  }
  for (StoredClass& each : added) {
    if (each.code == 0 && !each.is_numbered) each.code = unused_code(classes);
    if (each.colour != labelling::kNoColour) continue;
    std::vector<std::uint32_t> taken;
    for (const StoredClass& other : classes) {
      if (!other.is_deleted) taken.push_back(other.colour);
    }
    each.colour = labelling::default_colour(each.name, taken);
  }
}

ClassId insert_class(Database& database, const StoredClass& added) {
  return database.integer(
      "INSERT INTO classes (token, name, colour, code, is_numbered, is_deleted, has_own_colour, "
      "former_names) VALUES (iif(?1 = '', lower(hex(randomblob(16))), ?1), ?, ?, ?, ?, ?, ?, ?) "
      "RETURNING id",
      {added.token, added.name, added.colour, added.code, added.is_numbered, added.is_deleted,
       added.has_own_colour, fmt::format("{}", fmt::join(added.former_names, "\n"))});
}

std::string present_name(Classes& classes, const TileClass& given) {
  const StoredClass* namesake = find_named(classes, given.name);
  const auto has_its_number = [&](const StoredClass& each) {
    return given.is_numbered && each.is_numbered && each.code == given.code;
  };
  if (namesake != nullptr && has_its_number(*namesake)) return given.name;
  const bool is_taken = namesake != nullptr && !namesake->is_deleted;
  for (const StoredClass& each : classes) {
    const bool had_the_name = std::ranges::any_of(each.former_names, [&](const std::string& name) {
      return labelling::is_same_name(name, given.name);
    });
    if (each.is_deleted || !had_the_name) continue;
    const bool are_both_numbered = given.is_numbered && each.is_numbered;
    if (are_both_numbered ? has_its_number(each) : !is_taken) return each.name;
  }
  return given.name;
}

}  // namespace

std::vector<StoredClass> read_classes(Database& database) {
  Rows rows = database.query(
      "SELECT name, colour, code, is_numbered, id, is_deleted, token, marks, has_own_colour, "
      "former_names FROM classes ORDER BY id");
  Classes classes;
  while (rows.next()) {
    classes.push_back({{rows.text(0), static_cast<std::uint32_t>(rows.integer(1)),
                        static_cast<std::int32_t>(rows.integer(2)), rows.integer(3) != 0,
                        rows.integer(4), rows.integer(5) != 0},
                       rows.text(6),
                       static_cast<std::size_t>(rows.integer(7)),
                       rows.integer(8) != 0});
    const std::string names = rows.text(9);
    for (const std::string_view name : split(names, '\n')) {
      if (!name.empty()) classes.back().former_names.emplace_back(name);
    }
  }
  return classes;
}

std::vector<TileClass> adopt_classes(Database& database, std::span<const StoredClass> given,
                                     std::size_t most) {
  Classes classes = read_classes(database);
  const std::size_t known = classes.size();
  const auto in_use = [&] {
    return static_cast<std::size_t>(std::ranges::count(classes, false, &TileClass::is_deleted));
  };
  const std::size_t room = std::max(most, in_use());
  std::vector<std::size_t> places;
  for (const StoredClass& each : given) {
    const std::string name = labelling::class_name(each.name);
    StoredClass* match = find_match(classes, each);
    if (match == nullptr) {
      match = &classes.emplace_back(each);
      match->name = name;
      match->id = 0;
    } else if (match->is_deleted && !each.is_deleted && each.id == 0) {
      match->is_deleted = false;
      update_class(database, *match);
    }
    if (match->code == 0 && !match->is_numbered) match->code = each.code;
    places.push_back(match - classes.data());
    if (in_use() > room) throw UsageError("there can be at most {} classes", most);
  }
  complete(classes, known);
  for (StoredClass& added : std::span(classes).subspan(known)) {
    added.id = insert_class(database, added);
  }
  std::vector<TileClass> adopted;
  adopted.reserve(places.size());
  for (const std::size_t place : places) adopted.push_back(classes[place]);
  return adopted;
}

TileClass adopt_class(Database& database, const std::string& name) {
  const StoredClass named{{.name = name, .code = labelling::parse_code(name).value_or(0)}};
  return adopt_classes(database, {&named, 1}).front();
}

void follow_renames(Database& database, std::span<TileClass> given) {
  Classes classes = read_classes(database);
  std::vector<std::string> names;
  std::multiset<std::string> folded;
  for (const TileClass& each : given) {
    folded.insert(fold_case(names.emplace_back(present_name(classes, each))));
  }
  // Classes that came apart must stay apart. Giving one its name back may make another give way.
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (names[i] == given[i].name || folded.count(fold_case(names[i])) == 1) continue;
      folded.erase(folded.find(fold_case(names[i])));
      folded.insert(fold_case(names[i] = given[i].name));
      has_changed = true;
    }
  }
  for (std::size_t i = 0; i < given.size(); ++i) given[i].name = std::move(names[i]);
}

void update_class(Database& database, const TileClass& changed) {
  database.execute(
      "UPDATE classes SET former_names = former_names || char(10) || name "
      "WHERE id = ? AND name != ?",
      {changed.id, changed.name});
  database.execute(
      "UPDATE classes SET (name, colour, code, is_numbered, is_deleted) = (?, ?, ?, ?, ?) "
      "WHERE id = ?",
      {changed.name, changed.colour, changed.code, changed.is_numbered, changed.is_deleted,
       changed.id});
}

void choose_colour(Database& database, ClassId id, std::uint32_t colour) {
  database.execute("UPDATE classes SET colour = ?, has_own_colour = TRUE WHERE id = ?",
                   {colour, id});
}

std::uint32_t offer_colour(Database& database, ClassId id, std::uint32_t colour) {
  return database.integer(
      "UPDATE classes SET colour = iif(has_own_colour, colour, ?) WHERE id = ? RETURNING colour",
      {colour, id});
}

std::int32_t unused_code(std::span<const StoredClass> classes) {
  std::set<std::int32_t> taken;
  for (const StoredClass& each : classes) taken.insert(each.code);
  std::int32_t code = 1;
  while (taken.contains(code)) ++code;
  return code;
}

}  // namespace quadrat::catalog
