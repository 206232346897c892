#pragma once

#include "operations/ranking/scorers.h"

namespace quadrat {

// Reorders the nearest rows by how they hang together with the example (docs/searching.md). Rows
// only trade places, and a row's score is 1 / (1 + the distance of the place that it takes).
Scorer by_neighbourhood();

}  // namespace quadrat
