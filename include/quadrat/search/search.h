#pragma once

#include "quadrat/collection/collection.h"
#include "quadrat/search/query.h"

namespace quadrat {

// Throws UsageError if a number of the query is out of range.
void validate(const Query& query);

// The exact neighbours of the query's examples, under the metric learned from them; the default
// learner may rerank an exact shortlist. The examples are left out of the hits, their copies are
// not.
Answer search(Collection& collection, const Query& query, const Monitor& monitor = {});

}  // namespace quadrat
