#pragma once

#include <string>
#include <vector>

#include "quadrat/records/record.h"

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

}  // namespace quadrat::catalog
