#pragma once

// What a run of `index` settles before it looks at any file.

#include <optional>
#include <string>
#include <vector>

#include "operations/pipeline/roots.h"
#include "quadrat/indexing/index.h"
#include "storage/catalog/files.h"

namespace quadrat {

// Indexing so many again takes minutes, so their loss is announced first.
inline constexpr std::size_t kManyFiles = 1000;

struct Setup {
  catalog::Settings settings;
  Paths roots;      // that this run covers
  Paths unmounted;  // the roots within those that the scan will not see
  bool is_resumed = false;
  bool has_dropped_analyses = false;
  catalog::FileId last_file = 0;
  std::int64_t last_removal = 0;
};

// Stores the settings and the roots, drops the analyses that are no longer wanted, and marks the
// roots as unfinished. If the options are wrong or a loss is refused, it changes nothing.
Setup set_up(Collection& collection, const IndexOptions& options, const Monitor& monitor);

// For each root that the run can see.
void set_unfinished(catalog::Database& database, const Setup& setup, bool unfinished);

}  // namespace quadrat
