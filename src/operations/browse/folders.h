#pragma once

#include <filesystem>
#include <map>

#include "quadrat/collection/collection.h"

namespace quadrat {

struct Folders {
  std::filesystem::path parent;
  std::map<std::filesystem::path, std::size_t> files_in;  // by subfolder, at any depth
};

// The subfolders of `parent` that hold indexed files. An empty `parent` means the deepest folder
// that holds them all.
Folders list_folders(Collection& collection, std::filesystem::path parent);

}  // namespace quadrat
