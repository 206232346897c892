#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "storage/catalog/database.h"

namespace quadrat {

// Makes the folder, for its owner's eyes only, unless it holds something already.
void create_collection_folder(const std::filesystem::path& folder);

// This process's turn at a shard (turns.h), which its threads share. When the last of them lets go,
// its connections to that catalogue are closed, and only then may another process open one.
class Turn {
 public:
  // Waits for the turn. Null for a collection at which no turns are taken. Every lease takes one;
  // holding another around several leases saves opening the catalogue for each.
  static std::shared_ptr<const Turn> take(const std::filesystem::path& folder,
                                          const Monitor* monitor);

  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  explicit Turn(std::filesystem::path folder) : folder_(std::move(folder)) {}
  static std::shared_ptr<const Turn> try_to_take(const std::filesystem::path& folder);

  std::filesystem::path folder_;
};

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
    std::shared_ptr<const Turn> turn;
    void operator()(catalog::Database* database);
  };
  using Lease = std::unique_ptr<catalog::Database, GiveBack>;

  // Makes the catalogue and its folder if they are missing. The monitor can end the wait for a
  // turn.
  Lease take(const Monitor* monitor = nullptr);

  const std::filesystem::path& path() const { return path_; }

 private:
  friend class Turn;
  struct All;
  static All& all();

  std::filesystem::path path_;
  std::vector<std::unique_ptr<catalog::Database>> idle_;  // guarded by all().mutex
};

}  // namespace quadrat
