#pragma once

// A query's layouts and shares, from how they were asked for to a labeller's terms.

#include "operations/teaching/classes.h"
#include "quadrat/semantic/wanted.h"

namespace quadrat::semantic {

// Reads the clause's CSV file, or labels its example. If that has gone, what was seen in it stays.
void fill_in(LabelClause& clause, Collection& collection, const StoredLabeller& labeller,
             const Monitor& monitor);

// Of a clause that is filled in. Throws UsageError if it names a class that is not among these.
Target target_of(const LabelClause& clause, const Classes& classes, const Monitor& monitor);

}  // namespace quadrat::semantic
