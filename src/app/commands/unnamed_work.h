#pragma once

#include "quadrat/commands/command.h"

namespace quadrat::commands {

// A command whose arguments may set off long work that they do not name. It destroys nothing, so a
// front end that cannot ask first goes ahead.
class MayWorkLong : public Command {
 public:
  // Says what that work is; empty if there is none.
  virtual std::string unnamed_work(Collection& collection, const Json& arguments) const = 0;
};

}  // namespace quadrat::commands
