#pragma once

#include <filesystem>
#include <vector>

#include "operations/teaching/scenes.h"

namespace quadrat::semantic {

// The files and folders that items name, and which frames of them.
class ItemFrames {
 public:
  // No items mean the whole collection.
  ItemFrames(Collection& collection, std::vector<Address> items, const Monitor& monitor);

  const std::vector<std::filesystem::path>& files() const { return files_; }

  // The key frames that stand for the items' moments in this file; all if they name none.
  std::vector<std::size_t> frames_of(const FileOutline& file) const;

 private:
  std::vector<Address> items_;  // sorted
  std::vector<std::filesystem::path> files_;
};

}  // namespace quadrat::semantic
