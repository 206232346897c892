#pragma once

// Teaching by hand: the collection's classes, and the tiles marked with them.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "quadrat/base/address.h"
#include "quadrat/collection/collection.h"
#include "quadrat/labelling/labels.h"

namespace quadrat::semantic {

using labelling::ClassId;
using labelling::TileClass;

struct ClassEntry : TileClass {
  std::size_t marks = 0;
};

// Oldest first. The time does not grow with the number of marks.
std::vector<ClassEntry> list_classes(Collection& collection);

// The classes that undelete_class() can bring back, or bring marks back to, with those marks.
std::vector<ClassEntry> list_deleted_classes(Collection& collection);

// Adds the class, or changes its colour. Names match in any letter case.
void define_class(Collection& collection, const std::string& name,
                  std::optional<std::uint32_t> colour);

// Marks, labellers and saved searches follow.
void rename_class(Collection& collection, const std::string& name, const std::string& new_name);

// Its marks go with it, which is announced as a loss. Labellers still give it.
void delete_class(Collection& collection, const std::string& name, const Monitor& monitor = {});

// Undoes the last deletion of a class of this name, and the one before if it is called again. A
// mark stays away if its item has been marked since. Reads no file.
void undelete_class(Collection& collection, const std::string& name);

// Several of the above, made in this order: all of them, or none if one fails.
struct ClassEdits {
  struct Definition {
    std::string name;
    std::optional<std::uint32_t> colour;
  };
  struct Renaming {
    std::string name;
    std::string new_name;
  };
  std::optional<std::string> deleted;
  std::optional<std::string> undeleted;
  std::optional<Definition> defined;
  std::optional<Renaming> renamed;
};
void edit_classes(Collection& collection, const ClassEdits& edits, const Monitor& monitor = {});

struct TileMark {
  Address address;  // with the path where the content is now, else where it last was
  ClassId class_id = 0;
  std::string name;  // of the class
};

struct Teaching {
  std::vector<ClassEntry> classes;
  std::vector<TileMark> marks;  // oldest first
};

Teaching read_teaching(Collection& collection);

// What one call changed.
struct Stroke {
  std::vector<TileMark> made;
  std::vector<TileMark> removed;
};

// An item is a region, or a whole picture or moment, of any file. An earlier mark on the same item
// is replaced; so are those within it that were made before the picture was edited. A class is
// added if it is named and new.
Stroke mark(Collection& collection, std::span<const Address> items, const std::string& name,
            const Monitor& monitor = {});
Stroke mark(Collection& collection, std::span<const Address> items, ClassId id,
            const Monitor& monitor = {});

enum class IfUnmarked { refuse, pass_over };
Stroke unmark(Collection& collection, std::span<const Address> items,
              IfUnmarked if_unmarked = IfUnmarked::refuse);

// Gives the marks that lack them the vectors of the collection's present settings, as far as their
// files or stored tiles are within reach. To call before and after indexing.
void renew_marks(Collection& collection, const Monitor& monitor = {});

// The cells that a mark teaches: those that it mostly covers, else the one under its centre.
std::vector<std::uint32_t> cells_of(const Address& mark, const TileGrid& grid);

}  // namespace quadrat::semantic
