#include "app/cli/model_offer.h"

#include <unistd.h>

#include "app/commands/progress.h"
#include "base/json.h"

namespace quadrat::cli {

void offer_model(Collection& collection, const CommandLine& line, bool is_new, Terminal& terminal) {
  const auto models = [&](const Json& arguments) {
    return commands::execute(*commands::make_command("models"), collection, arguments,
                             terminal.monitor());
  };
  const bool asks = terminal.can_ask() && isatty(STDOUT_FILENO) != 0 && !line.json &&
                    !line.arguments.contains("yes");
  if ((!asks && !is_new) || !models(Json::object())["offer"].get<bool>()) return;

  const Json model = models({{"timed", asks}})["recommended"][0];
  const std::string name = model["name"];
  const std::string download =
      model["downloaded"]
          ? "already downloaded"
          : fmt::format("a download of {} MB", fmt::group_digits(model["megabytes"].get<int>()));
  const std::string command = fmt::format("`quadrat models --use {}`", name);
  if (!asks) {
    terminal.say(fmt::format("{} adds search by words and by meaning ({})", command, download));
    return;
  }
  if (model["seconds"] == 0) return;  // nothing has been indexed

  terminal.say("searches now go by colour and texture; a model adds words and meaning");
  if (terminal.ask_for_key(fmt::format("get {} ({}; these files then take about {} here)?", name,
                                       download, commands::rough_duration(model["seconds"])))) {
    models({{"use", name}});
    terminal.say("the model is in use; try `quadrat search --text \"a dog on a beach\"`");
  } else {
    models({{"decline", true}});
    terminal.say(fmt::format("you will not be asked again; {} adds it", command));
  }
}

}  // namespace quadrat::cli
