#pragma once

// The examples of a search for the same thing. Each keeps its landmarks among its vectors, and so
// they go with it into a saved search, a backup and a request to a shard.

#include "methods/landmarks/survey.h"
#include "operations/ranking/stored_items.h"

namespace quadrat {

// Locates an example and gives it landmarks: its own if it has them, else a worker's, else those
// that the collection holds of a file that is out of reach. Throws Error if that leaves none.
void resolve_same_example(Example& example, Collection& collection, StoredItems& items,
                          const Monitor& monitor);

// The worker's part of that. It uses the collection's workers, but not its catalogue.
void survey_in_worker(Example& example, const ExtractSettings& settings, Collection& collection,
                      const Monitor& monitor);

bool has_survey(const Example& example, const ExtractSettings& settings);

// Of an example that has one. Throws Error if it is too plain to be found anywhere.
landmarks::Survey survey_of(const Example& example);

}  // namespace quadrat
