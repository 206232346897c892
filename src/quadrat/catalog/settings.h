#pragma once

#include <string>
#include <vector>

#include "quadrat/base/record.h"
#include "quadrat/catalog/database.h"

namespace quadrat::catalog {

// Which share of the files a collection takes, when several divide the same folders.
struct Shard {
  int number = 1;  // from 1 to `count`
  int count = 1;

  bool operator==(const Shard&) const = default;
};

// What `index` remembers from one run to the next.
struct Settings {
  ExtractSettings extract;
  std::vector<std::string> excludes;
  Shard shard;

  bool operator==(const Settings&) const = default;
};

Settings read_settings(Database& database);
void write_settings(Database& database, const Settings& settings);

// Whether a run of `index` has begun and not ended, so that files may be missing.
bool is_unfinished(Database& database);
void set_unfinished(Database& database, bool unfinished);

}  // namespace quadrat::catalog
