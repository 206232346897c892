#pragma once

#include "base/json.h"
#include "quadrat/search/query.h"

namespace quadrat {

// Without its examples and its use of the layers. Saved searches are stored in this form.
QUADRAT_DECLARE_JSON(Query);

QUADRAT_DECLARE_JSON(Example);

}  // namespace quadrat
