#pragma once

#include "quadrat/commands/command.h"

namespace quadrat::server {

// A command whose work goes on after its result, the page's address, has been printed.
class Service : public commands::Command {
 public:
  // Returns when the monitor says to stop.
  virtual void wait(const Monitor& monitor) = 0;
};

commands::CommandEntry serve_command();

}  // namespace quadrat::server
