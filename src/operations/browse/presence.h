#pragma once

#include <map>
#include <optional>

#include "operations/pipeline/roots.h"
#include "quadrat/collection/presence.h"

namespace quadrat {

// Says whether indexed files are at their paths, looking at each root at most once.
class Presences {
 public:
  explicit Presences(catalog::Database& database) : database_(database) {}

  Presence of(const std::string& path);

 private:
  catalog::Database& database_;
  std::optional<Paths> roots_;  // read when the first file is missing
  std::map<std::string, bool> is_offline_;
};

}  // namespace quadrat
