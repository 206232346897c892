#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "quadrat/collection/collection.h"
#include "quadrat/collection/filter.h"

namespace quadrat {

struct Copy {
  enum class State { checked, missing, unreadable };  // only a checked file is ever spare
  enum class Link { none, hard, symbolic };

  std::filesystem::path path;
  Size size;
  double duration = 0;     // seconds; 0 for a picture
  std::int64_t bytes = 0;  // 0 if it is missing
  std::int64_t date = 0;
  bool has_capture_date = false;
  bool on_disk = false;  // it is checked, and no symbolic link
  std::int64_t modified = 0;
  std::int64_t content = 0;  // finds the thumbnail
  State state = State::checked;
  Link link = Link::none;
  bool identical = false;  // it has the same bytes as the best of its group
  std::int64_t frees = 0;  // the bytes that deleting it gives back; 0 for the best
  // Short phrases: how it differs from the best of its group, or a best from the first of its
  // family.
  std::vector<std::string> differences;
};

// A file to keep, and the copies that hold nothing which it lacks.
struct DuplicateGroup {
  std::vector<Copy> copies;  // the best first; it may be the only one
  std::string reason;        // why the best is kept
  int family = 0;            // from 1; shared by the groups that show the same

  std::string_view role(std::size_t copy) const {
    if (copy == 0) return "best";
    return copies[copy].identical ? "same" : "copy";
  }
};

// Finds the files that pass the filter and show the same picture or video (docs/duplicates.md). The
// groups of a family are adjacent, and families are in order of their first path. Changes nothing.
std::vector<DuplicateGroup> find_duplicates(Collection& collection, const Filter& filter,
                                            const Monitor& monitor);

// Draws the groups, one after another, as one picture in the format of the path's extension.
void write_sheet(Collection& collection, std::span<const DuplicateGroup> groups,
                 const std::filesystem::path& path, const Monitor& monitor = {});

}  // namespace quadrat
