#pragma once

// Finds pictures and key frames by their labels: Newsam et al., section 2.4.

#include "quadrat/search/query.h"
#include "quadrat/semantic/wanted.h"

namespace quadrat::semantic {

// As quadrat::search, with `wanted` added to the query's labels. If they are all that it asks for,
// a score is 1 - distance: for a layout, S3.
Answer search(Collection& collection, const Wanted& wanted, const Query& query,
              const Monitor& monitor = {});

}  // namespace quadrat::semantic
