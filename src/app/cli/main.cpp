#include <csignal>
#include <cstdio>

#include "app/cli/command_line.h"
#include "app/cli/completions.h"
#include "app/cli/help.h"
#include "app/cli/model_offer.h"
#include "app/cli/terminal.h"
#include "app/commands/unnamed_work.h"
#include "app/server/serve.h"
#include "base/files.h"

namespace quadrat::cli {
namespace {

constexpr int kDone = 0;
constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;
constexpr int kInterrupted = 128 + SIGINT;

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_system_error("standard output");
  }
}

// The operations that every front end serves, and the program's own.
std::span<const commands::CommandEntry> program_commands() {
  static const std::vector kAll = [] {
    constexpr std::string_view kHeading = "The command line";
    std::vector all{server::serve_command()};
    std::ranges::copy(commands::command_table(), std::back_inserter(all));
    all.push_back({"help", "List the commands, or explain one",
                   [] { return make_help(program_commands()); }, kHeading, "quadrat help search"});
    all.push_back({"completions", "Print a script that completes quadrat's commands in a shell",
                   [] { return make_completions(program_commands()); }, kHeading,
                   "eval \"$(quadrat completions bash)\""});
    return all;
  }();
  return kAll;
}

// If the command needs consent and the user gives it, a new one is run in its place.
Json execute_asking(std::unique_ptr<commands::Command>& command, CommandLine line,
                    Collection& collection, Terminal& terminal) {
  try {
    return commands::execute(*command, collection, line.arguments, terminal.monitor());
  } catch (const commands::NeedsConsent& loss) {
    if (!terminal.can_ask()) throw UsageError("{}; add --yes to go ahead", loss.what());
    if (!terminal.ask(fmt::format("{}. Go ahead?", loss.what())))
      throw Error("nothing was changed");
  } catch (const UsageError& error) {
    throw UsageError("{}", with_flag_spelt(*line.command, error));
  }
  line.arguments["yes"] = true;
  command = line.command->make();
  return execute_asking(command, std::move(line), collection, terminal);
}

void ask_before_long_work(const commands::Command& command, const CommandLine& line,
                          Collection& collection, Terminal& terminal) {
  const auto* worker = dynamic_cast<const commands::MayWorkLong*>(&command);
  if (worker == nullptr || !terminal.can_ask()) return;
  const std::string work = worker->unnamed_work(collection, line.arguments);
  if (!work.empty() && !terminal.ask(work + ". Go ahead?")) throw Error("nothing was changed");
}

int run(int argc, char** argv, Terminal& terminal) {
  const auto line = parse_command_line(program_commands(), argc, argv);
  if (!line) return kDone;
  Collection collection(line->collection, line->threads);
  const bool is_index = line->command->name == "index";
  const bool is_new = is_index && !collection.exists();
  auto command = line->command->make();
  ask_before_long_work(*command, *line, collection, terminal);
  const Json result = execute_asking(command, *line, collection, terminal);
  terminal.erase_bar();
  print(line->json ? dump(result) + "\n" : command->text(result));
  if (is_index) offer_model(collection, *line, is_new, terminal);
  if (auto* service = dynamic_cast<server::Service*>(command.get())) {
    service->wait(terminal.monitor());
  }
  return command->failed(result) ? kFailed : kDone;
}

}  // namespace
}  // namespace quadrat::cli

int main(int argc, char** argv) {
  using namespace quadrat;
  std::signal(SIGXFSZ, SIG_IGN);  // a write past a size limit then fails like any other
  cli::Terminal terminal;
  try {
    return cli::run(argc, argv, terminal);
  } catch (const Cancelled&) {
    terminal.say("interrupted; what was finished is kept");
    return cli::kInterrupted;
  } catch (const UsageError& error) {
    terminal.say(error.what());
    return cli::kWrongUsage;
  } catch (const std::exception& error) {
    terminal.say(error.what());
    return cli::kFailed;
  }
}
