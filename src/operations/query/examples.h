#pragma once

// Gives a query's examples their vectors.

#include <vector>

#include "operations/ranking/stored_items.h"

namespace quadrat {

// Makes the paths absolute. Of examples with one address the last is kept, unless its relevance is
// zero.
void keep_latest(std::vector<Example>& examples);

// Locates an example, and gives it the `wanted` analyses as far as that can be done: from its own
// vectors, from the collection if it holds that content, else from a worker.
void resolve_example(Example& example, ExtractorSet wanted, Collection& collection,
                     StoredItems& items, const Monitor& monitor);

// The last of those steps, for an example that has a hash. It uses the collection's workers, but
// not its catalogue. A warning says what the example still lacks.
void complete_example(Example& example, ExtractorSet wanted, const RowFormat& format,
                      Collection& collection, const Monitor& monitor);

// Those of its vectors that may be compared with rows of this format.
ExtractorSet analyses_of(const Example& example, const RowFormat& format);

// For an example that has none of the analyses that a search uses.
const char* why_unusable(const Example& example);

}  // namespace quadrat
