#pragma once

#include "quadrat/collection/collection.h"
#include "quadrat/search/query.h"

namespace quadrat {

// Throws UsageError if a number of the query is out of range.
void validate(const Query& query);

// The exact neighbours of the query's examples, words and labels together; the default learner may
// reorder an exact shortlist. The examples are left out of the hits, their copies are not. Nothing
// is written to the catalogue.
Answer search(Collection& collection, const Query& query, const Monitor& monitor = {});

// Puts the answer's liked examples before its hits, at no distance, for handing all of them on.
Answer with_liked_first(Collection& collection, Answer answer, const Monitor& monitor = {});

}  // namespace quadrat
