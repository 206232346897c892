#pragma once

// Finds pictures and key frames by their labels: Newsam et al., section 2.4.

#include "quadrat/search/query.h"
#include "quadrat/semantic/wanted.h"

namespace quadrat::semantic {

// Of the query, uses k, the filter, `among`, `within` and `per_file`. A score is 1 - distance:
// for a layout, S3. Files that lack the current labeller's labels get them
// first.
Answer search(Collection& collection, const Wanted& wanted, const Query& query,
              const Monitor& monitor = {});

}  // namespace quadrat::semantic
