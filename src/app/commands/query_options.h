#pragma once

#include "quadrat/commands/options.h"
#include "quadrat/search/query.h"

namespace quadrat::commands {

void declare_query(Options& options, Query& query);
void declare_filter(Options& options, Filter& filter);

// "ITEM", "ITEM@2" or {"item": …, "relevance": 2}. A file whose name has the '@' wins.
Example read_example(const Json& json);

// The arguments that give this query again, apart from its use of the layers.
Json arguments_of(const Query& query);

}  // namespace quadrat::commands
