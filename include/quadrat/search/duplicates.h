#pragma once

#include <span>
#include <string>
#include <vector>

#include "quadrat/collection/collection.h"
#include "quadrat/collection/filter.h"

namespace quadrat {

struct Copy {
  std::filesystem::path path;
  Size size;
  double duration = 0;  // seconds; 0 for a picture
  std::int64_t bytes = 0;
  std::int64_t date = 0;
  bool has_capture_date = false;
  bool on_disk = false;  // the path is still the file that was indexed, and no symbolic link
  std::int64_t modified = 0;
  std::int64_t content = 0;  // equal for files with the same bytes; finds the thumbnail
};

struct DuplicateGroup {
  std::vector<Copy> copies;  // at least two, best first
  std::string reason;        // why the first is better than the second
};

// Groups the files that pass the filter and show one picture or video (docs/duplicates.md). The
// groups are in order of their best file's path. Changes nothing.
std::vector<DuplicateGroup> find_duplicates(Collection& collection, const Filter& filter,
                                            const Monitor& monitor);

// Draws the groups, one after another, as one picture in the format of the path's extension.
void write_sheet(Collection& collection, std::span<const DuplicateGroup> groups,
                 const std::filesystem::path& path, const Monitor& monitor = {});

}  // namespace quadrat
