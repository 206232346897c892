#pragma once

#include <set>
#include <string>

#include "quadrat/indexing/index.h"

namespace quadrat {

// Warns of each option of a finished run that has applied to no file, and so may be a mistake.
void warn_of_idle_options(catalog::Database& database, const IndexOptions& options,
                          const std::set<std::string>& used_excludes, const Monitor& monitor);

}  // namespace quadrat
