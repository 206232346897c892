#pragma once

#include "quadrat/commands/options.h"
#include "quadrat/search/query.h"

namespace quadrat::commands {

void declare_query(Options& options, Query& query);
void declare_filter(Options& options, Filter& filter);

// "ITEM", or {"item": …, "hash": …}.
Example read_item(const Json& json);

// Those, "ITEM@2" or {"item": …, "relevance": 2}. A file whose name has the '@' wins.
Example read_example(const Json& json);

// The arguments that give this query again, as far as a saved search keeps it.
Json arguments_of(const Query& query);

}  // namespace quadrat::commands
