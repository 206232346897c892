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

bool is_repeatable(const CLI::Option& option) {
  return option.get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
}

// CLI11 leaves the "--" among the words that it has not used.
bool options_have_ended(const CLI::App& app) { return !app.remaining().empty(); }

// Once a command has an operand, words that follow a repeatable option are more of its values, as
// in `search a.jpg --unlike bad/*.jpg`. They are taken one at a time, since as a list CLI11 would
// split a name in brackets, and would not honour "--" after the first.
void add_operands(CLI::App& app, const Option& option, Json& arguments) {
  CLI::Option* continued = nullptr;
  auto take = [&app, &arguments, name = option.name,
               continued](const CLI::results_t& words) mutable {
    const auto latest = app.parse_order().rbegin();
    if (arguments.contains(name) && latest[1] != latest[0]) {
      continued = is_repeatable(*latest[1]) ? latest[1] : nullptr;
    }
    if (continued != nullptr && !options_have_ended(app)) {
      continued->add_result(words.front());
    } else {
      arguments[name].push_back(words.front());
    }
    latest[0]->clear();
    return true;
  };
  app.add_option(option.name, CLI::callback_t(take), option.help)
      ->type_name(option.value_name)
      ->trigger_on_parse();
}

// In `search --like a --unlike b c`, c could be wanted or unwanted.
void refuse_ambiguous_example(const CLI::App& app, const Json& arguments) {
  const auto& order = app.parse_order();
  const auto first = std::ranges::find_if(order, &CLI::Option::get_positional);
  if (first == order.begin() || first == order.end() || !first[-1]->check_lname("unlike") ||
      options_have_ended(app)) {
    return;
  }
  const Json& examples = arguments.at("examples");
  if (examples.size() > 1 || arguments.contains("like") || arguments.contains("resume") ||
      arguments.contains("text")) {
    throw UsageError("{}: follows --unlike; put --like or --unlike before it",
                     examples[0].get<std::string>());
  }
}

// Values stay text here: the option itself reads them, as it does for Python and HTTP.
void add_option(CLI::App& app, const Option& option, Json& arguments) {
  const bool is_list = option.arity == Option::Arity::many;
  if (is_list && option.is_positional) {
    add_operands(app, option, arguments);
    return;
  }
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
  if (is_list) added->take_all()->expected(1)->allow_extra_args(false);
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

void declare(CLI::App& app, std::span<const commands::CommandEntry> commands, CommandLine& line) {
  app.name("quadrat");
  app.description("Searches pictures, videos and aerial imagery by what they show.");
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
}

Syntax syntax_of(const CLI::App& app) {
  Syntax syntax{app.get_name(), app.get_description()};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_lnames().empty()) {
      syntax.operand = option->get_type_name();
      continue;
    }
    const bool is_letter = !option->get_snames().empty() && option->get_lnames()[0].size() == 1;
    syntax.flags.push_back({(is_letter ? "-" : "--") + option->get_lnames()[0],
                            option->get_expected_min() > 0 ? option->get_type_name() : "",
                            option->get_description()});
  }
  for (const CLI::App* sub : app.get_subcommands({})) syntax.commands.push_back(syntax_of(*sub));
  return syntax;
}

}  // namespace

Syntax describe_command_line(std::span<const commands::CommandEntry> commands) {
  CommandLine unused;
  CLI::App app;
  declare(app, commands, unused);
  return syntax_of(app);
}

std::optional<CommandLine> parse_command_line(std::span<const commands::CommandEntry> commands,
                                              int argc, char** argv) {
  CommandLine line;
  CLI::App app;
  declare(app, commands, line);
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
  refuse_ambiguous_example(*app.get_subcommands().front(), line.arguments);
  return line;
}

}  // namespace quadrat::cli
