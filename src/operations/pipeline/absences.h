#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_set>

#include "operations/pipeline/roots.h"
#include "storage/sources/scan.h"

namespace quadrat {

// Tells whether an indexed file has left its path for good, when its content turns up elsewhere.
//
// A missing root is either a drive that is unplugged, of which some files may have been copied, or
// one that has a new mount point. It is taken to have moved if, going by sizes with names or times,
// most of its files are among those that this run reads.
class Absences {
 public:
  explicit Absences(std::span<const FoundFile> arrivals) : arrivals_(arrivals) {}

  bool has_vanished(catalog::Database& database, const std::string& path);

  // Those that were found to have, so far.
  const Paths& moved_roots() const { return moved_roots_; }

 private:
  bool is_unplugged(catalog::Database& database, const std::string& root);

  std::span<const FoundFile> arrivals_;
  // Each is filled on first use, since most runs find nothing absent.
  std::unordered_set<std::string> arriving_traits_;
  std::optional<Paths> roots_;
  std::map<std::string, bool> unplugged_;
  Paths moved_roots_;
};

}  // namespace quadrat
