#pragma once

#include <memory>
#include <span>
#include <string>

#include "quadrat/collection/collection.h"
#include "quadrat/commands/options.h"

namespace quadrat::commands {

// An operation as the front ends see it: options in, one JSON object out. An object serves one
// call.
class Command {
 public:
  virtual ~Command() = default;

  // Binds the options to this object's fields.
  virtual void declare(Options& options) = 0;

  // A chance to set the fields that the arguments will then add to.
  virtual void prepare(Collection&, const Json& /*arguments*/) {}

  virtual Json run(Collection& collection, const Monitor& monitor) = 0;

  // The result as the command line shows it.
  virtual std::string text(const Json& result) const = 0;

  // Whether the command line should exit with a failure, although there is a result.
  virtual bool failed(const Json& /*result*/) const { return false; }
};

// The headings under which the help lists commands.
inline constexpr std::string_view kFinding = "Finding";
inline constexpr std::string_view kLabelling = "Labelling tiles";
inline constexpr std::string_view kUpkeep = "Looking after a collection";

struct CommandEntry {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Command> (*make)();
  std::string_view heading;
  std::string_view examples;  // command lines, one a line; the test of the manual runs them
};

std::span<const CommandEntry> command_table();

// Throws UsageError for an unknown name.
std::unique_ptr<Command> make_command(std::string_view name);

// A command would destroy something, and was not given `yes`. Nothing has been changed.
class NeedsConsent : public UsageError {
 public:
  using UsageError::UsageError;
};

// Assigns the arguments and runs. Warnings reach the monitor, and the result's "warnings" too.
Json execute(Command& command, Collection& collection, const Json& arguments,
             const Monitor& monitor);

}  // namespace quadrat::commands
