#pragma once

#include <span>

#include "quadrat/commands/options.h"
#include "quadrat/search/query.h"

namespace quadrat::commands {

// The options of `search` that ask for a layout or for class shares. Each adds a clause.
void declare_labels(Options& options, std::vector<LabelClause>& labels);
bool asks_for_labels(const Json& arguments);

// The arguments that give these clauses again. What was seen in an example that has gone is typed
// out in its place.
Json arguments_of(std::span<const LabelClause> labels);

void declare_encoding(Options& options, std::string& encoding);

}  // namespace quadrat::commands
