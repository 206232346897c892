#pragma once

#include "quadrat/catalog/database.h"

namespace quadrat {

// Cameras save one exposure twice: a RAW beside its JPEG, a Live Photo's clip beside its still.
// Sets File::companion_of throughout the catalogue, so that a search finds the still alone.
void pair_companions(catalog::Database& database);

}  // namespace quadrat
