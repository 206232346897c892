#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/cli/syntax.h"
#include "base/json.h"
#include "quadrat/commands/command.h"

namespace quadrat::cli {

struct CommandLine {
  const commands::CommandEntry* command = nullptr;
  Json arguments = Json::object();
  std::string collection;
  int threads = 0;
  bool json = false;
};

// None if the line asked for help or the version, which has then been printed. Throws UsageError.
std::optional<CommandLine> parse_command_line(std::span<const commands::CommandEntry> commands,
                                              int argc, char** argv);

Syntax describe_command_line(std::span<const commands::CommandEntry> commands);

// An error about an option starts with its key, as in "tile_size: …". This puts the flag there.
std::string with_flag_spelt(const commands::CommandEntry& command, const Error& error);

}  // namespace quadrat::cli
