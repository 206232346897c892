#include "quadrat/commands/options.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "quadrat/base/error.h"

namespace quadrat::commands {
namespace {

[[noreturn]] void refuse(const Json& json, std::string_view wanted) {
  throw UsageError("{} is not {}", dump(json), wanted);
}

template <class T>
void read_list(const Json& json, std::vector<T>& values) {
  values.clear();
  if (json == "auto") return;
  if (json.is_string()) {
    for (const auto part : split(json.get_ref<const std::string&>(), ',')) {
      values.push_back(read_as<T>(part));
    }
  } else {
    for (const Json& element : json) values.push_back(read_as<T>(element));
  }
}

}  // namespace

void read(const Json& json, bool& value) {
  value = json.is_boolean() ? json.get<bool>() : read_choice(json, {"false", "true"}) == 1;
}

void read(const Json& json, double& value) {
  std::optional<double> number;
  if (json.is_number()) number = json.get<double>();
  if (json.is_string()) number = parse_number(json.get_ref<const std::string&>());
  if (!number || !std::isfinite(*number)) refuse(json, "a finite number");
  value = *number;
}

void read(const Json& json, int& value) {
  const auto number = read_as<double>(json);
  if (number != std::floor(number)) refuse(json, "a whole number");
  if (std::abs(number) > std::numeric_limits<int>::max()) refuse(json, "within the limits");
  value = static_cast<int>(number);
}

void read(const Json& json, std::string& value) {
  if (!json.is_string()) refuse(json, "text");
  value = json;
  if (value.find('\0') != std::string::npos) refuse(json, "free of NUL characters");
}

void read(const Json& json, std::filesystem::path& value) {
  const auto text = read_as<std::string>(json);
  value = text.starts_with("file://") ? parse_address(text).path : absolute_path(text);
}

void read(const Json& json, Address& value) { value = parse_address(read_as<std::string>(json)); }

void read(const Json& json, std::vector<int>& values) { read_list(json, values); }

void read(const Json& json, std::vector<double>& values) { read_list(json, values); }

void read(const Json& json, std::map<std::string, double>& values) {
  if (json.is_object()) {
    for (const auto& [name, number] : json.items()) values[name] = read_as<double>(number);
    return;
  }
  const auto text = read_as<std::string>(json);
  for (const auto pair : split(text, ',')) {
    const auto equals = pair.rfind('=');
    if (equals == std::string_view::npos) refuse(pair, "of the form NAME=NUMBER");
    values[std::string(trim(pair.substr(0, equals)))] = read_as<double>(pair.substr(equals + 1));
  }
}

std::size_t read_choice(const Json& json, const std::vector<std::string_view>& choices) {
  const auto found = std::ranges::find(choices, fold_case(read_as<std::string>(json)));
  if (found == choices.end()) refuse(json, fmt::format("one of {}", fmt::join(choices, ", ")));
  return found - choices.begin();
}

Option& Options::add(std::string name, std::string value_name, std::string help, Assign assign) {
  const auto arity = value_name.empty() ? Option::Arity::flag : Option::Arity::one;
  return options_.emplace_back(Option{.name = std::move(name),
                                      .value_name = std::move(value_name),
                                      .help = std::move(help),
                                      .arity = arity,
                                      .assign = std::move(assign),
                                      .heading = heading_});
}

Option& Options::add_many(std::string name, std::string value_name, std::string help,
                          Assign assign) {
  Option& option = add(std::move(name), std::move(value_name), std::move(help), std::move(assign));
  option.arity = Option::Arity::many;
  return option;
}

void Options::assign(const Json& arguments) const {
  if (!arguments.is_object()) refuse(arguments, "an object of options");
  for (const auto& [name, value] : arguments.items()) {
    if (std::ranges::find(options_, name, &Option::name) != options_.end()) continue;
    std::vector<std::string> names;
    std::ranges::transform(options_, std::back_inserter(names), &Option::name);
    throw UsageError("there is no option '{}'; there are: {}", name, fmt::join(names, ", "));
  }
  for (const Option& option : options_) {
    const auto value = arguments.find(option.name);
    if (value == arguments.end() || value->is_null()) continue;
    try {
      if (option.arity == Option::Arity::many && value->is_array()) {
        std::ranges::for_each(*value, option.assign);
      } else {
        option.assign(*value);
      }
    } catch (const UsageError& error) {
      if (option.is_positional) throw;
      throw UsageError(About(option.name), "{}", error.what());
    }
  }
}

}  // namespace quadrat::commands
