#pragma once

#include <memory>

#include "quadrat/commands/command.h"

namespace quadrat::cli {

// Prints a shell's completion script for these commands, which must outlive it.
std::unique_ptr<commands::Command> make_completions(
    std::span<const commands::CommandEntry> commands);

}  // namespace quadrat::cli
