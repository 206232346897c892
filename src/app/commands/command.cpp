#include "quadrat/commands/command.h"

#include <algorithm>

#include "base/json.h"
#include "storage/collection/connections.h"

namespace quadrat::commands {

std::unique_ptr<Command> make_command(std::string_view name) {
  const auto entry = std::ranges::find(command_table(), name, &CommandEntry::name);
  if (entry == command_table().end()) throw UsageError("there is no command '{}'", name);
  return entry->make();
}

Json execute(Command& command, Collection& collection, const Json& arguments,
             const Monitor& monitor) {
  const auto turn = Turn::take(collection.folder(), &monitor);
  Options options;
  command.declare(options);
  command.prepare(collection, arguments);
  options.assign(arguments);

  std::vector<std::string> warnings;
  Monitor recording = monitor;
  recording.on_warning = [&](const std::string& message) {
    warnings.push_back(message);
    monitor.warn(message);
  };
  recording.on_loss = [&](const std::string& loss) {
    if (!options.consents()) throw NeedsConsent("{}", loss);
  };
  Json result = command.run(collection, recording);
  result["warnings"] = warnings;
  return result;
}

}  // namespace quadrat::commands
