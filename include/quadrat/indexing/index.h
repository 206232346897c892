#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/collection/collection.h"

namespace quadrat {

// A setting that is left empty stays as the collection remembers it.
struct IndexOptions {
  std::vector<std::filesystem::path> paths;  // files and folders; none means all that are known
  std::vector<std::string> exclude;          // globs to add to the remembered ones
  std::vector<std::string> unexclude;        // globs to take from them
  std::optional<catalog::Shard> shard;
  std::optional<bool> tiles;
  std::optional<int> tile_size;
  std::optional<std::vector<int>> bands;
  std::optional<std::vector<double>> range;
  std::optional<std::string> model;  // a Hugging Face name, a folder, or "none"
  std::optional<bool> landmarks;
};

struct IndexReport {
  struct Skipped {
    std::string path;
    std::string reason;
  };

  // Counts of files.
  std::size_t added = 0;
  std::size_t updated = 0;
  std::size_t moved = 0;
  std::size_t unchanged = 0;
  std::size_t removed = 0;

  std::vector<Skipped> skipped;
  std::vector<std::string> offline;  // roots that are missing or empty; their files are kept
};

// Brings the collection up to date with the paths, reading only what has changed. Work is committed
// as it goes, so an interrupted run resumes. A second indexer waits for the first.
IndexReport index(Collection& collection, const IndexOptions& options, const Monitor& monitor = {});

// Makes the collection keep landmarks, and finds those of its files that are within reach and as
// they were indexed. Unlike index(), it neither adds nor removes a file.
void add_landmarks(Collection& collection, const Monitor& monitor = {});

// Held by whatever adds or removes files.
Lock lock_files(Collection& collection, const Monitor& monitor);

}  // namespace quadrat
