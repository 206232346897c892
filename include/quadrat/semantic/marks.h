#pragma once

// Teaching by hand: the collection's own classes, and the tiles marked with them.

#include <optional>
#include <span>
#include <string>

#include "operations/teaching/classes.h"
#include "quadrat/base/address.h"
#include "quadrat/collection/collection.h"
#include "storage/catalog/marks.h"

namespace quadrat::semantic {

struct Teaching {
  Classes classes;
  std::vector<catalog::Mark> marks;  // oldest first
};

Teaching read_teaching(Collection& collection);

// Adds the class, or changes its colour.
void define_class(Collection& collection, const std::string& name,
                  std::optional<std::uint32_t> colour);
void rename_class(Collection& collection, const std::string& name, const std::string& new_name);

// Its marks go with it.
void delete_class(Collection& collection, const std::string& name);

// An item is a region, or a whole picture or moment, of any file. A new class is added; an earlier
// mark on the same item is replaced.
void mark(Collection& collection, std::span<const Address> items, const std::string& name,
          const Monitor& monitor = {});
void unmark(Collection& collection, std::span<const Address> items);

// The cells that a mark teaches: those that it mostly covers, else the one under its centre.
std::vector<std::uint32_t> cells_of(const Address& mark, const TileGrid& grid);

}  // namespace quadrat::semantic
