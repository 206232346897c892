#pragma once

#include <string>
#include <vector>

#include "quadrat/base/record.h"
#include "quadrat/catalog/database.h"

namespace quadrat::catalog {

// What `index` remembers from one run to the next.
struct Settings {
  ExtractSettings extract;
  std::vector<std::string> excludes;

  bool operator==(const Settings&) const = default;
};

Settings read_settings(Database& database);
void write_settings(Database& database, const Settings& settings);

}  // namespace quadrat::catalog
