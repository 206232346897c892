#include "app/cli/completions.h"

#include <algorithm>
#include <array>

#include "app/cli/command_line.h"

namespace quadrat::cli {
namespace {

// "picture video" for "picture|video". Empty if the value may be anything: then files are offered.
std::string choices_of(std::string value) {
  if (value.find('|') == std::string::npos) return "";
  if (std::ranges::any_of(value, [](char c) { return c >= 'A' && c <= 'Z'; })) return "";
  std::ranges::replace(value, '|', ' ');
  return value;
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

std::string for_zsh(std::string_view text) { return '"' + with_backslashes(text, "\\\"$`") + '"'; }
std::string for_fish(std::string_view text) { return "'" + with_backslashes(text, "\\'") + "'"; }

// The arms of a `case` on "command previous word".
std::string bash_cases(const Syntax& command, std::string_view name, std::string_view operands) {
  std::string cases;
  std::string flags;
  for (const Syntax::Flag& flag : command.flags) {
    flags += flag.name + " ";
    if (flag.value.empty()) continue;
    cases += fmt::format("  '{} {} '*) words='{}' ;;\n", name, flag.name, choices_of(flag.value));
  }
  return cases + fmt::format("  '{0} '*' -'*) words='{1}' ;;\n  '{0} '*) words='{2}' ;;\n", name,
                             flags, operands);
}

std::string bash_script(const Syntax& program) {
  std::string names;
  std::string cases;
  for (const Syntax& command : program.commands) {
    names += command.name + " ";
    cases += bash_cases(command, command.name, choices_of(command.operand.value));
  }
  return fmt::format(R"(_quadrat() {{
  local word command= words= commands='{}'
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    if [[ " $commands" == *" $word "* ]]; then command=$word; break; fi
  done
  case "$command $3 $2" in
{}{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$2"))
}}
complete -o default -F _quadrat quadrat
)",
                     names, cases, bash_cases(program, "", "'$commands'"));
}

std::string zsh_action(const std::string& value) {
  const std::string choices = choices_of(value);
  return fmt::format(":{}:{}", with_backslashes(value, ":"),
                     choices.empty() ? "_files" : "(" + choices + ")");
}

std::string zsh_arguments(const Syntax& command) {
  std::string words;
  const auto add = [&](const std::string& word) { words += " \\\n      " + for_zsh(word); };
  for (const Syntax::Flag& flag : command.flags) {
    add(fmt::format("*{}[{}]{}", flag.name, with_backslashes(flag.help, "[]"),
                    flag.value.empty() ? "" : zsh_action(flag.value)));
  }
  if (!command.operand.value.empty()) add("*" + zsh_action(command.operand.value));
  return words;
}

std::string zsh_script(const Syntax& program) {
  std::string commands;
  std::string cases;
  for (const Syntax& command : program.commands) {
    commands += "\n    " + for_zsh(command.name + ":" + command.summary);
    cases += fmt::format("  operands-{}) _arguments{} ;;\n", command.name, zsh_arguments(command));
  }
  return fmt::format(R"(#compdef quadrat
_quadrat() {{
  local curcontext=$curcontext state state_descr line
  local -A opt_args
  local -a commands=({})
  _arguments -C{} \
      '1:command:->command' '*::operand:->operands'
  case $state-$words[1] in
  command-*) _describe command commands ;;
{}  esac
}}
if [[ $funcstack[1] == _quadrat ]]; then _quadrat "$@"; else compdef _quadrat quadrat; fi
)",
                     commands, zsh_arguments(program), cases);
}

std::string fish_lines(const Syntax& command, std::string_view condition) {
  const std::string start = fmt::format("complete -c quadrat -n '{}'", condition);
  std::string lines;
  for (const Syntax::Flag& flag : command.flags) {
    const bool is_long = flag.name.starts_with("--");
    const std::string choices = choices_of(flag.value);
    const std::string value = choices.empty() ? " -r" : " -x -a " + for_fish(choices);
    lines += fmt::format("{} -{} {}{} -d {}\n", start, is_long ? 'l' : 's',
                         flag.name.substr(is_long ? 2 : 1), flag.value.empty() ? "" : value,
                         for_fish(flag.help));
  }
  if (const std::string choices = choices_of(command.operand.value); !choices.empty()) {
    lines += fmt::format("{} -f -a {}\n", start, for_fish(choices));
  }
  return lines;
}

std::string fish_script(const Syntax& program) {
  std::string no_command = "not __fish_seen_subcommand_from";
  for (const Syntax& command : program.commands) no_command += " " + command.name;
  std::string script = fish_lines(program, no_command);
  for (const Syntax& command : program.commands) {
    script += fmt::format("complete -c quadrat -n '{}' -f -a {} -d {}\n", no_command, command.name,
                          for_fish(command.summary));
    script += fish_lines(command, "__fish_seen_subcommand_from " + command.name);
  }
  return script;
}

class CompletionsCommand : public commands::Command {
 public:
  explicit CompletionsCommand(std::span<const commands::CommandEntry> commands)
      : commands_(commands) {}

  void declare(commands::Options& options) override {
    options
        .add("shell", "bash|zsh|fish", "The shell to write for",
             [this](const Json& json) {
               constexpr std::array kWriters{bash_script, zsh_script, fish_script};
               write_ = kWriters.at(commands::read_choice(json, {"bash", "zsh", "fish"}));
             })
        .positional();
  }

  Json run(Collection&, const Monitor&) override {
    if (write_ == nullptr) throw UsageError("name a shell: bash, zsh or fish");
    return {{"script", write_(describe_command_line(commands_))}};
  }

  std::string text(const Json& result) const override { return result["script"]; }

 private:
  std::span<const commands::CommandEntry> commands_;
  std::string (*write_)(const Syntax&) = nullptr;
};

}  // namespace

std::unique_ptr<commands::Command> make_completions(
    std::span<const commands::CommandEntry> commands) {
  return std::make_unique<CompletionsCommand>(commands);
}

}  // namespace quadrat::cli
