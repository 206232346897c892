#pragma once

// Which commands and options HTTP offers, and the check that keeps them inside the collection.

#include <vector>

#include "app/server/uploads.h"
#include "quadrat/commands/command.h"

namespace quadrat::server {

std::vector<commands::CommandEntry> offered_commands();

// False for an option that names a path to read or write.
bool is_offered(const commands::Option& option);

// The arguments to run a command with, in which each {item, hash} has followed its content. Refuses
// options that are not offered, and items that are not known; see KnownItems.
Json admit_arguments(commands::Command& command, Json arguments, Collection& collection,
                     const Uploads& uploads);

}  // namespace quadrat::server
