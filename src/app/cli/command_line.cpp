#include "app/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "app/cli/help.h"
#include "base/text.h"
#include "quadrat/base/version.h"

namespace quadrat::cli {
namespace {

using commands::Option;

constexpr int kMostThreads = 1024;
constexpr const char* kCommonHeading = "For every command";
constexpr const char* kExamples =
    "quadrat serve ~/Pictures\n"
    "quadrat index ~/Pictures\n"
    "quadrat search beach.jpg --sheet hits.jpg\n"
    "quadrat help search";

commands::Options options_of(commands::Command& command) {
  commands::Options options;
  command.declare(options);
  return options;
}

std::string flag_for(const Option& option) {
  if (option.is_positional) return option.name;
  std::string name = option.name;
  std::ranges::replace(name, '_', '-');
  return (name.size() == 1 ? "-" : "--") + name;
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
  const std::string names = flag_for(option) + (option.name.size() == 1 ? ",--" + option.name : "");
  const std::string heading = option.heading.empty() ? "Options" : option.heading;
  if (option.arity == Option::Arity::flag) {
    app.add_flag_function(
           names, [store](std::int64_t count) { store({count > 0 ? "true" : "false"}); },
           option.help)
        ->group(heading);
    return;
  }
  CLI::Option* added = app.add_option(names, store, option.help);
  added->type_name(option.value_name)->group(heading);
  // Extra arguments would also make CLI11 split a value in brackets, such as the glob [ab].
  if (is_list) added->take_all()->expected(1)->allow_extra_args(false);
}

void add_common_options(CLI::App& app, CommandLine& line) {
  app.add_option("--collection", line.collection,
                 "The collection's folder (default: $QUADRAT_COLLECTION, else "
                 "~/.local/share/quadrat/collection)")
      ->type_name("DIR")
      ->take_last()
      ->group(kCommonHeading);
  app.add_option("--threads", line.threads, "How many cores to use (default: all)")
      ->check(CLI::Range(0, kMostThreads).description(""))
      ->type_name("N")
      ->group(kCommonHeading);
  app.add_flag("--json", line.json, "Print the result as one JSON object")->group(kCommonHeading);
  app.set_help_flag("-h,--help", "Print this help")->group(kCommonHeading);
}

void declare(CLI::App& app, std::span<const commands::CommandEntry> commands, CommandLine& line) {
  app.name("quadrat");
  app.description("Search pictures, videos and aerial imagery by what they show");
  app.footer(kExamples);
  app.require_subcommand(0, 1);
  add_common_options(app, line);
  app.set_version_flag("--version", fmt::format("quadrat {}", kVersion), "Print the version")
      ->group("Without a command");
  for (const commands::CommandEntry& entry : commands) {
    CLI::App& sub = *app.add_subcommand(std::string(entry.name), std::string(entry.summary));
    sub.callback([&] { line.command = &entry; });
    sub.group(std::string(entry.heading))->footer(std::string(entry.examples));
    const auto command = entry.make();
    const commands::Options options = options_of(*command);
    for (const Option& option : options.all()) add_option(sub, option, line.arguments);
    add_common_options(sub, line);
  }
}

Syntax::Flag flag_of(const CLI::Option& option) {
  Syntax::Flag flag{.value = option.get_expected_min() > 0 ? option.get_type_name() : "",
                    .help = option.get_description(),
                    .heading = option.get_group(),
                    .repeats = option.get_trigger_on_parse() ||
                               (option.get_expected_min() > 0 && is_repeatable(option))};
  if (!option.get_positional()) {
    const std::string& name = option.get_lnames().front();
    flag.name = (name.size() == 1 ? "-" : "--") + name;
  }
  return flag;
}

Syntax syntax_of(const CLI::App& app) {
  Syntax syntax{app.get_name(), app.get_description(), app.get_group()};
  const std::string examples = app.get_footer();
  for (const std::string_view line : split(examples, '\n')) syntax.examples.emplace_back(line);
  for (const CLI::Option* option : app.get_options()) {
    (option->get_positional() ? syntax.operand : syntax.flags.emplace_back()) = flag_of(*option);
  }
  for (const CLI::App* sub : app.get_subcommands({})) syntax.commands.push_back(syntax_of(*sub));
  return syntax;
}

// The command that the line has named, else the program.
const CLI::App& named_in(const CLI::App& app) {
  return app.get_subcommands().empty() ? app : *app.get_subcommands().front();
}

[[noreturn]] void refuse_extra_word(const CLI::App& app) {
  const auto extras = [](const CLI::App& of) {
    std::vector<std::string> words = of.remaining();
    std::erase(words, "--");
    return words;
  };
  const CLI::App& at_fault = extras(named_in(app)).empty() ? app : named_in(app);
  throw UsageError("{}", unexpected_word(syntax_of(at_fault), extras(at_fault).at(0)));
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
  } catch (const CLI::CallForHelp&) {
    std::cout << help_text(syntax_of(named_in(app)));
    return std::nullopt;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ExtrasError&) {
    refuse_extra_word(app);
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}; see --help", error.what());
  }
  if (line.command == nullptr) {
    std::cerr << help_text(syntax_of(app)) << '\n';
    throw UsageError("name a command");
  }
  refuse_ambiguous_example(named_in(app), line.arguments);
  if (line.json && (line.arguments.contains("csv") || line.arguments.contains("geojson"))) {
    throw UsageError("choose one of --json, --csv and --geojson");
  }
  return line;
}

std::string with_flag_spelt(const commands::CommandEntry& command, const Error& error) {
  const auto made = command.make();
  const commands::Options options = options_of(*made);
  const auto option = std::ranges::find(options.all(), error.subject(), &Option::name);
  if (option == options.all().end()) return error.what();
  return fmt::format("{}: {}", flag_for(*option), error.cause());
}

}  // namespace quadrat::cli
