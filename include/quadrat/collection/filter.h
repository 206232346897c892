#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/records/record.h"

namespace quadrat {

// Which items may be hits. Filters act inside the scan, so k hits come back whenever k items pass.
struct Filter {
  bool needs_sorter() const { return !classes.empty() || confidence; }

  std::vector<std::filesystem::path> under;  // any of these folders or files
  std::optional<Kind> kind;
  std::optional<std::int64_t> after;   // from this date on, in seconds from 1970
  std::optional<std::int64_t> before;  // up to, not including, this date
  std::optional<Bounds> bbox;
  std::optional<std::int64_t> newer_than;  // contents first indexed after this one
  std::string name;                        // the path holds this, in any case

  // By what the current sorter makes of a picture or key frame.
  std::vector<std::string> classes;  // any of these; "none" is what is unlike all its classes
  std::optional<double> confidence;  // at least this

  bool operator==(const Filter&) const = default;
};

}  // namespace quadrat
