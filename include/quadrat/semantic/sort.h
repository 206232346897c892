#pragma once

// Sorting whole pictures into classes. Filter::classes finds those of a class.

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "quadrat/semantic/label.h"

namespace quadrat::semantic {

// With neither folders nor words, the collection's marks on whole pictures.
struct SorterOptions {
  std::vector<std::filesystem::path> folders;  // each subfolder holds the examples of a class
  bool marks = false;                          // use the marks as well
  std::vector<std::string> words;  // in place of examples: the classes' names, for a model to read
  std::string name = "pictures";
};

// Stores the result as the next version of its name, and makes it the current sorter.
StoredLabeller train_sorter(Collection& collection, const SorterOptions& options,
                            const Monitor& monitor = {});

struct SortedFrame {
  labelling::Label label = labelling::kNoLabel;  // kNoLabel if it is unlike every class
  float confidence = 0;                          // the greatest of the chances
  std::vector<float> chances;                    // of each class
};

struct SortedFile {
  FileOutline outline;
  std::vector<SortedFrame> frames;
  std::string failure;  // why there are none
};

// Sorts files, indexed or not, and visits them in order. Stores nothing.
void sort_files(Collection& collection, const StoredLabeller& sorter,
                std::span<const std::filesystem::path> paths, const Monitor& monitor,
                const std::function<void(const SortedFile&)>& visit);

}  // namespace quadrat::semantic
