#pragma once

#include "quadrat/indexing/index.h"
#include "storage/catalog/settings.h"

namespace quadrat {

// What a collection remembers once it is indexed with these options, apart from the model.
// Throws UsageError if they are wrong.
catalog::Settings with_options(catalog::Settings settings, const IndexOptions& options);

// An exclusion as it is remembered.
std::string normal_glob(std::string glob);

}  // namespace quadrat
