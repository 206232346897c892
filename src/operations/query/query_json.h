#pragma once

#include "base/json.h"
#include "quadrat/search/query.h"

namespace quadrat {

// The one form in which a query is stored and sent; docs/formats.md describes it. It leaves out
// the examples, which are marks, and what holds for one look only: the layers, `among`, `explain`
// and Filter::newer_than.
QUADRAT_DECLARE_JSON(Query);

QUADRAT_DECLARE_JSON(LabelClause);
QUADRAT_DECLARE_JSON(Example);

}  // namespace quadrat
