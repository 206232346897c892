#include "app/cli/help.h"

#include <algorithm>
#include <numeric>

#include "app/cli/command_line.h"
#include "base/text.h"

namespace quadrat::cli {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Syntax::Flag, name, value, help, heading, repeats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Syntax, name, summary, heading, examples, operand,
                                                  flags, commands)

namespace {

constexpr std::size_t kLineWidth = 80;
constexpr std::size_t kCommandColumn = 15;
constexpr std::size_t kFlagColumn = 24;

// A term, and its meaning wrapped from a column on.
std::string entry(std::string_view term, std::string_view meaning, std::size_t column) {
  std::string line = fmt::format("  {}", term);
  std::string text = line.size() + 2 > column ? std::exchange(line, "") + '\n' : "";
  for (const std::string_view word : split(meaning, ' ')) {
    if (line.size() + 1 + word.size() > kLineWidth) text += std::exchange(line, "") + '\n';
    line = fmt::format("{:<{}} {}", line, column - 1, word);
  }
  return text + line + '\n';
}

// Headings come in the order of their first entries.
template <class T, class Describe>
std::string under_headings(const std::vector<T>& entries, Describe describe) {
  std::vector<std::string_view> headings;
  std::string text;
  for (const T& first : entries) {
    if (std::ranges::count(headings, first.heading) > 0) continue;
    headings.push_back(first.heading);
    text += fmt::format("\n{}:\n", first.heading);
    for (const T& each : entries) text += each.heading == first.heading ? describe(each) : "";
  }
  return text;
}

std::string flag_entry(const Syntax::Flag& flag) {
  return entry(trim(flag.name + " " + flag.value + (flag.repeats ? "..." : "")), flag.help,
               kFlagColumn);
}

std::string usage(const Syntax& syntax) {
  if (!syntax.commands.empty()) return "Usage: quadrat COMMAND [OPTIONS]\n";
  const Syntax::Flag& operand = syntax.operand;
  if (operand.value.empty()) return fmt::format("Usage: quadrat {} [OPTIONS]\n", syntax.name);
  return fmt::format("Usage: quadrat {} {}{} [OPTIONS]\n\n{}", syntax.name, operand.value,
                     operand.repeats ? "..." : "", flag_entry(operand));
}

// Levenshtein's.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

// The name that a slip of the fingers could have turned into the word, or none.
template <class T>
std::string_view likely_name(const std::vector<T>& known, std::string_view word) {
  const auto distance = [&](const T& each) { return edit_distance(each.name, word); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  const bool is_near = distance(*nearest) <= std::min<std::size_t>(2, word.size() / 3);
  return is_near ? std::string_view(nearest->name) : "";
}

class HelpCommand : public commands::Command {
 public:
  explicit HelpCommand(std::span<const commands::CommandEntry> commands) : commands_(commands) {}

  void declare(commands::Options& options) override {
    options.add("command", "COMMAND", name_, "With none, the list of commands").positional();
  }

  Json run(Collection&, const Monitor&) override {
    const Syntax program = describe_command_line(commands_);
    const auto named = std::ranges::find(program.commands, name_, &Syntax::name);
    if (!name_.empty() && named == program.commands.end()) {
      throw UsageError("{}", unexpected_word(program, name_));
    }
    syntax_ = name_.empty() ? program : *named;
    return syntax_;
  }

  std::string text(const Json&) const override { return help_text(syntax_); }

 private:
  std::span<const commands::CommandEntry> commands_;
  std::string name_;
  Syntax syntax_;
};

}  // namespace

std::string help_text(const Syntax& syntax) {
  std::string text = fmt::format("{}.\n\n{}", syntax.summary, usage(syntax));
  text += under_headings(syntax.commands, [](const Syntax& command) {
    return entry(command.name, command.summary, kCommandColumn);
  });
  text += under_headings(syntax.flags, flag_entry);
  text += "\nExamples:\n";
  for (const std::string& example : syntax.examples) text += fmt::format("  {}\n", example);
  return text;
}

std::string unexpected_word(const Syntax& syntax, std::string_view word) {
  const bool is_program = !syntax.commands.empty();
  const auto advised = [&](const std::string& fault, std::string_view likely) {
    if (!likely.empty()) return fmt::format("{}; did you mean {}?", fault, likely);
    return fmt::format("{}; see `quadrat help{}`", fault, is_program ? "" : " " + syntax.name);
  };
  if (word.starts_with('-')) {
    const std::string_view flag = split(word, '=').front();
    return advised(fmt::format("there is no option {}", flag), likely_name(syntax.flags, flag));
  }
  if (!is_program) return advised(fmt::format("{} does not expect '{}'", syntax.name, word), "");
  return advised(fmt::format("there is no command '{}'", word), likely_name(syntax.commands, word));
}

std::unique_ptr<commands::Command> make_help(std::span<const commands::CommandEntry> commands) {
  return std::make_unique<HelpCommand>(commands);
}

}  // namespace quadrat::cli
