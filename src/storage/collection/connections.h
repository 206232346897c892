#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "storage/catalog/database.h"

namespace quadrat {

// The connections to one catalogue, kept for reuse. Thread-safe.
//
// An SQLite connection that crosses fork() can corrupt its file, even if the child leaves it alone
// and opens another. So all idle ones are closed before a fork, and if one was in use the child
// can open none.
class Connections {
 public:
  explicit Connections(std::filesystem::path catalog);
  Connections(const Connections&) = delete;
  Connections& operator=(const Connections&) = delete;
  ~Connections();

  struct GiveBack {
    Connections* owner;
    void operator()(catalog::Database* database) const;
  };
  using Lease = std::unique_ptr<catalog::Database, GiveBack>;

  // Makes the catalogue and its folder if they are missing.
  Lease take();

  const std::filesystem::path& path() const { return path_; }

 private:
  struct All;
  static All& all();

  std::filesystem::path path_;
  std::vector<std::unique_ptr<catalog::Database>> idle_;  // guarded by all().mutex
};

}  // namespace quadrat
