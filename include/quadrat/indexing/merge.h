#pragma once

#include <filesystem>
#include <vector>

#include "quadrat/collection/collection.h"
#include "quadrat/indexing/backup.h"

namespace quadrat {

struct MergeReport {
  // Counts of files.
  std::size_t added = 0;
  std::size_t updated = 0;
  std::size_t unchanged = 0;

  RestoreReport taught;
  std::size_t labellers = 0;
};

// Adds the files, marks, classes, saved searches and labellers of other collections, which are not
// changed. No picture is read. Of two records of one path, that of the later file wins. Throws,
// merging nothing, unless all were indexed with the same settings; merging again adds nothing.
MergeReport merge(Collection& destination, const std::vector<std::filesystem::path>& sources,
                  const Monitor& monitor = {});

}  // namespace quadrat
