#pragma once

// The catalogue's tables, in groups. Each group's file also has its migration from format 1.

#include <string>
#include <vector>

#include "storage/catalog/database.h"

namespace quadrat::catalog {

struct TableGroup {
  const char* definitions = "";  // each with IF NOT EXISTS, as a migration keeps unchanged tables

  // The tables of format 1 that have changed or gone. A migration renames each to v1_NAME, makes
  // all of today's tables, runs each group's `fill` in the order below, and drops the old ones.
  std::vector<std::string> replaced;
  void (*fill)(Database&) = nullptr;
};

TableGroup file_tables();
TableGroup analysis_tables();
TableGroup taught_tables();
TableGroup search_tables();

}  // namespace quadrat::catalog
