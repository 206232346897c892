#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_set>

#include "quadrat/collection/roots.h"
#include "quadrat/indexing/scan.h"

namespace quadrat {

// Tells whether an indexed file has left its path for good, when its content turns up elsewhere.
//
// A missing root is either a drive that is unplugged, of which some files may have been copied, or
// one that has a new mount point. It is taken to have moved if most of its files seem to be among
// those that this run reads.
class Absences {
 public:
  explicit Absences(std::span<const FoundFile> arrivals) : arrivals_(arrivals) {}

  bool has_vanished(catalog::Database& database, const std::string& path);

 private:
  bool is_unplugged(catalog::Database& database, const std::string& root);

  std::span<const FoundFile> arrivals_;
  // Each is filled on first use, since most runs find nothing absent.
  std::unordered_set<std::int64_t> arriving_sizes_;
  std::optional<Paths> roots_;
  std::map<std::string, bool> unplugged_;
};

}  // namespace quadrat
