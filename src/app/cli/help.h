#pragma once

#include <memory>
#include <span>
#include <string>

#include "app/cli/syntax.h"
#include "quadrat/commands/command.h"

namespace quadrat::cli {

// For the program or for one command.
std::string help_text(const Syntax& syntax);

// Why the word cannot follow the program or the command, and what may have been meant.
std::string unexpected_word(const Syntax& syntax, std::string_view word);

// Prints the help of these commands, which must outlive it.
std::unique_ptr<commands::Command> make_help(std::span<const commands::CommandEntry> commands);

}  // namespace quadrat::cli
