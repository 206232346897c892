#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "quadrat/base/json.h"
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

// What may be typed after the program's name, or after a command's.
struct Syntax {
  struct Flag {
    std::string name;   // with its dashes
    std::string value;  // as the help shows it, such as "DIR" or "picture|video"; empty for none
    std::string help;
  };

  std::string name;
  std::string summary;
  std::string operand;  // likewise
  std::vector<Flag> flags;
  std::vector<Syntax> commands;
};

Syntax describe_command_line(std::span<const commands::CommandEntry> commands);

}  // namespace quadrat::cli
