#pragma once

// The collection's classes. Marks and labellers refer to one by its id.

#include <span>
#include <string>
#include <vector>

#include "quadrat/labelling/labels.h"
#include "storage/catalog/database.h"

namespace quadrat::catalog {

using labelling::ClassId;
using labelling::TileClass;

struct StoredClass : TileClass {
  std::string token;            // the same wherever a backup or a merge takes the class
  std::size_t marks = 0;        // without those that were deleted with it
  bool has_own_colour = false;  // the user chose it
  std::vector<std::string> former_names;
};

// Oldest first, the deleted ones too.
std::vector<StoredClass> read_classes(Database& database);

// The collection's class for each of `given`: that of the same id, else token, else name in any
// letter case. A deleted one that is found by token or name comes back, without its marks. The
// others are added, with their own colour if they have one, and their own code if it is free or is
// the user's. Throws UsageError for a name that no class may have, or past `most` classes.
std::vector<TileClass> adopt_classes(Database& database, std::span<const StoredClass> given,
                                     std::size_t most = labelling::kMostClasses);

// The same for a name alone. One that is a number asks for that number as its code.
TileClass adopt_class(Database& database, const std::string& name);

// Gives today's names to classes that come from outside, as from masks, under names that have since
// been changed. A name that another class now has stays, unless the user's number says otherwise.
void follow_renames(Database& database, std::span<TileClass> given);

// Writes all but the id. An earlier name is remembered.
void update_class(Database& database, const TileClass& changed);

void choose_colour(Database& database, ClassId id, std::uint32_t colour);

// Sets the colour unless the user has chosen one. Returns the colour that the class then has.
std::uint32_t offer_colour(Database& database, ClassId id, std::uint32_t colour);

// The least positive code that no class has, not even a deleted one.
std::int32_t unused_code(std::span<const StoredClass> classes);

}  // namespace quadrat::catalog
