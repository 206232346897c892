#pragma once

// Reading the whole catalogue to find damage.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "storage/catalog/contents.h"

namespace quadrat::catalog {

// What SQLite finds wrong with the pages, indexes and references.
std::vector<std::string> structural_faults(Database& database);

// The rows whose blobs fail their checksums.
struct Damage {
  std::set<ContentId> contents;
  bool in_marks = false;
  std::map<std::string, std::size_t> other_rows;  // by table
};
Damage find_damaged_blobs(Database& database, const Monitor& monitor);

}  // namespace quadrat::catalog
