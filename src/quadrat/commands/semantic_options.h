#pragma once

#include "quadrat/commands/options.h"
#include "quadrat/semantic/search.h"

namespace quadrat::commands {

// The options of `search` that ask for a layout or for class shares.
void declare_wanted(Options& options, semantic::Wanted& wanted);

}  // namespace quadrat::commands
