#pragma once

#include "methods/labelling/labeller.h"
#include "methods/sorting/sorter.h"
#include "quadrat/semantic/labellers.h"
#include "storage/catalog/labellers.h"

namespace quadrat::semantic {

struct Provenance {
  catalog::MarkId last_mark = 0;  // as in LabellerEntry
  bool is_of_marks = false;
  bool sets_colours = false;  // whether those that its classes have replace the collection's
  bool becomes_current = true;
};

// Stores the next version of `name`. Its classes become the collection's: one with an id is that
// class, and the others are found by name or added. A code that the user gave replaces the class's.
StoredLabeller store_labeller(Collection& collection, const std::string& name,
                              labelling::Labeller labeller, const Provenance& provenance,
                              const Monitor& monitor);
StoredLabeller store_sorter(Collection& collection, const std::string& name, sorting::Sorter sorter,
                            const Provenance& provenance, const Monitor& monitor);

}  // namespace quadrat::semantic
