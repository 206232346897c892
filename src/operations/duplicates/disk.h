#pragma once

// What the disk says now of a file that has copies.

#include <filesystem>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "methods/copies/merits.h"
#include "quadrat/search/duplicates.h"

namespace quadrat {

using Inode = std::pair<std::uint64_t, std::uint64_t>;  // a device, and a number on it

struct OnDisk {
  Copy::State state = Copy::State::missing;
  std::string cause;  // of its being unreadable
  std::string hash;   // of its own bytes
  std::int64_t bytes = 0;
  std::int64_t modified = 0;  // nanoseconds from 1970
  bool is_symbolic_link = false;
  Inode inode;  // of a link's target
  std::uint64_t hard_links = 1;
  Inode folder;
  copies::Holdings attached;  // its sidecars and companions, which are of no use without it
};

// Lists each folder once. Thread-safe.
class Disk {
 public:
  // Reads the whole file. `companions` are its RAW file or its clip.
  OnDisk inspect(const std::filesystem::path& path, std::span<const std::string> companions,
                 const Monitor& monitor);

 private:
  std::vector<std::filesystem::path> sidecars_of(const std::filesystem::path& path);

  std::mutex mutex_;
  std::map<std::filesystem::path, std::vector<std::string>> names_;  // of possible sidecars, sorted
};

}  // namespace quadrat
