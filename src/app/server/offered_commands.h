#pragma once

// Which commands and options HTTP offers, and the check that keeps them inside the collection.

#include <vector>

#include "app/server/uploads.h"
#include "quadrat/commands/command.h"

namespace quadrat::server {

std::vector<commands::CommandEntry> offered_commands();

// False for an option that names a path to read or write.
bool is_offered(const commands::Option& option);

// Refuses options that are not offered, and items other than indexed files, uploads and recalled
// marks. It compares text alone, so it tells nothing about the file system.
void check_arguments(commands::Command& command, const Json& arguments, Collection& collection,
                     const Uploads& uploads);

}  // namespace quadrat::server
