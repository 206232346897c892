#include <nlohmann/json.hpp>

#include "quadrat/commands/command.h"
#include "quadrat/commands/options.h"

using namespace quadrat;

int main() {
  Collection photos("collection");
  const auto command = commands::make_command(commands::command_table()[0].name);
  commands::Options options;
  command->declare(options);
  command->prepare(photos, Json::object());
  command->run(photos, {});
  const Json result = commands::execute(*command, photos, {{"k", 5}}, {});
  fmt::println("{}", command->text(result));
  return command->failed(result) ? 1 : 0;
}
