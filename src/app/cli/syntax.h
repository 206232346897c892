#pragma once

#include <string>
#include <vector>

namespace quadrat::cli {

// What may be typed after the program's name, or after a command's. Help and completions are
// written from it.
struct Syntax {
  struct Flag {
    std::string name;   // with its dashes; empty for the operand
    std::string value;  // as the help shows it, such as "DIR" or "picture|video"; empty for none
    std::string help;
    std::string heading;
    bool repeats = false;
  };

  std::string name;
  std::string summary;
  std::string heading;
  std::vector<std::string> examples;
  Flag operand;
  std::vector<Flag> flags;
  std::vector<Syntax> commands;
};

}  // namespace quadrat::cli
