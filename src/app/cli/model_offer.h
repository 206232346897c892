#pragma once

#include "app/cli/command_line.h"
#include "app/cli/terminal.h"

namespace quadrat::cli {

// After an `index`, offers a model to a collection that has none. A person is asked, and their
// answer is acted on. A script is told how to get one, if the collection `is_new`.
void offer_model(Collection& collection, const CommandLine& line, bool is_new, Terminal& terminal);

}  // namespace quadrat::cli
