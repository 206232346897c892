#pragma once

#include <span>

#include "storage/catalog/files.h"

namespace quadrat {

// Cameras save one exposure twice: a RAW beside its JPEG, a Live Photo's clip beside its still.
// Sets File::companion_of throughout the catalogue, so that a search finds the still alone.
void pair_companions(catalog::Database& database);

// The same, if these files are all that has changed.
void pair_companions_of(catalog::Database& database, std::span<const catalog::File> files);

}  // namespace quadrat
