#pragma once

#include "storage/catalog/class_marks.h"

namespace quadrat::semantic {

// Of two marks on one region, as class_marks_at() finds them: whether the later takes the place of
// the earlier. It does unless they are on two files.
inline bool is_replaced(const catalog::ClassMark& earlier, const catalog::ClassMark& later) {
  if (earlier.address.path == later.address.path) return true;
  if (earlier.hash != later.hash) return false;  // that picture now lies elsewhere
  std::error_code ignored;
  const bool has_moved = !std::filesystem::exists(earlier.address.path, ignored) &&
                         std::filesystem::exists(later.address.path, ignored);
  return has_moved || earlier.marked_path == later.address.path;
}

}  // namespace quadrat::semantic
