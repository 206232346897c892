#pragma once

#include <vector>

#include "operations/query/items.h"

namespace quadrat {

// Gives each example its hash and the vectors of the `needed` extractors: from the example itself,
// from the collection if it holds that content, else from a worker. Of examples with one address,
// the last is kept. A saved mark that can no longer be given them is left out, with a warning.
std::vector<Example> resolve_examples(Collection& collection, Items& items,
                                      std::vector<Example> examples, ExtractorSet needed,
                                      const Monitor& monitor);

}  // namespace quadrat
