#pragma once

// All that a person taught a collection, apart from labellers, on its way to a backup or to another
// collection.

#include <vector>

#include "quadrat/indexing/backup.h"
#include "storage/catalog/class_marks.h"
#include "storage/catalog/stored_searches.h"

namespace quadrat {

struct Taught {
  struct ClassMark {
    catalog::ClassMark mark;
    std::vector<catalog::MarkTiles> tiles;
  };
  struct Search {
    catalog::StoredSearch stored;
    std::vector<catalog::Mark> marks;
  };

  RestoreReport counts() const;

  std::vector<catalog::StoredClass> classes;  // their ids mean something only to `class_marks`
  std::vector<ClassMark> class_marks;         // oldest first
  std::vector<Search> searches;
};

// Without the deleted classes. Needs only the tables of marks, classes and searches to be sound.
Taught read_taught(catalog::Database& database);

// As restore().
RestoreReport add_taught(catalog::Database& database, Taught taught, const Monitor& monitor);

// Counts what `earlier` holds and `later` does not. A mark that has been changed is missing.
RestoreReport count_missing(const Taught& earlier, const Taught& later);

}  // namespace quadrat
