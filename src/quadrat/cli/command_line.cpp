#include "quadrat/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "quadrat/base/version.h"

namespace quadrat::cli {
namespace {

using commands::Option;

constexpr int kMostThreads = 1024;

std::string flag_for(const Option& option) {
  if (option.is_positional) return option.name;
  std::string name = option.name;
  std::ranges::replace(name, '_', '-');
  return name.size() == 1 ? fmt::format("-{0},--{0}", name) : "--" + name;
}

// Values stay text here: the option itself reads them, as it does for Python and HTTP.
void add_option(CLI::App& app, const Option& option, Json& arguments) {
  const bool is_list = option.arity == Option::Arity::many;
  const auto store = [&arguments, name = option.name, is_list](const CLI::results_t& values) {
    arguments[name] = is_list ? Json(values) : Json(values.back());
    return true;
  };
  if (option.arity == Option::Arity::flag) {
    app.add_flag_function(
        flag_for(option), [store](std::int64_t count) { store({count > 0 ? "true" : "false"}); },
        option.help);
    return;
  }
  CLI::Option* added = app.add_option(flag_for(option), store, option.help);
  added->type_name(option.value_name);
  // Extra arguments would also make CLI11 split a value in brackets, such as the glob [ab].
  if (is_list)
    added->take_all()->expected(1, option.is_positional ? -1 : 1)->allow_extra_args(false);
  if (is_list && option.is_positional) added->allow_extra_args();
}

void add_common_options(CLI::App& app, CommandLine& line) {
  constexpr const char* kGroup = "COMMON OPTIONS";
  app.add_option("--collection", line.collection,
                 "The collection's folder (default: $QUADRAT_COLLECTION, else in your data folder)")
      ->type_name("DIR")
      ->take_last()
      ->group(kGroup);
  app.add_option("--threads", line.threads, "How many cores to use (default: all)")
      ->check(CLI::Range(0, kMostThreads).description(""))
      ->type_name("N")
      ->group(kGroup);
  app.add_flag("--json", line.json, "Print the result as one JSON object")->group(kGroup);
}

}  // namespace

std::optional<CommandLine> parse_command_line(std::span<const commands::CommandEntry> commands,
                                              int argc, char** argv) {
  CommandLine line;
  CLI::App app("Searches pictures, videos and aerial imagery by what they show.", "quadrat");
  app.set_version_flag("--version", fmt::format("quadrat {}", kVersion));
  app.require_subcommand(0, 1);
  add_common_options(app, line);
  for (const commands::CommandEntry& entry : commands) {
    CLI::App& sub = *app.add_subcommand(std::string(entry.name), std::string(entry.summary));
    sub.callback([&] { line.command = &entry; });
    commands::Options options;
    const auto command = entry.make();
    command->declare(options);
    for (const Option& option : options.all()) add_option(sub, option, line.arguments);
    add_common_options(sub, line);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}; see --help", error.what());
  }
  if (line.command == nullptr) {
    std::cerr << app.help() << '\n';
    throw UsageError("name a command");
  }
  return line;
}

}  // namespace quadrat::cli
