#pragma once

#include "operations/teaching/classes.h"
#include "operations/teaching/csv.h"

namespace quadrat::semantic {

// What the pixels of masks mean. Several values may mean one class.
struct MaskKey {
  struct Entry {
    bool is_colour = false;
    std::int32_t value = 0;
    Label label = 0;
  };

  // The first number of a class is its code, and so its value in maps.
  void add_number(Label label, std::int32_t number);

  Classes classes;
  std::vector<Entry> entries;
};

// From the cells of a classes.csv; `source` names it in errors.
MaskKey parse_mask_key(const Cells& table, const std::string& source);

}  // namespace quadrat::semantic
