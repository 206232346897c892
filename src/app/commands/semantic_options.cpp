#include "app/commands/semantic_options.h"

#include "base/json.h"
#include "base/text.h"
#include "operations/query/grid.h"

namespace quadrat::commands {
namespace {

// Lists of names and nulls, or text such as "water,water;road,*".
semantic::Cells read_grid(const Json& json) {
  semantic::Cells grid;
  if (json.is_string()) {
    for (const std::string_view row : split(json.get_ref<const std::string&>(), ';')) {
      const std::vector<std::string_view> cells = split(row, ',');
      grid.emplace_back(cells.begin(), cells.end());
    }
    return semantic::without_padding(std::move(grid));
  }
  for (const Json& row : json) {
    if (!row.is_array()) throw UsageError("{} is not a row of class names", dump(row));
    grid.emplace_back();
    for (const Json& cell : row)
      grid.back().push_back(cell.is_null() ? "" : read_as<std::string>(cell));
  }
  return grid;
}

// An object of numbers, or text such as "road=50%,water=20".
void read_shares(const Json& json, std::map<std::string, double>& shares) {
  const auto add = [&](std::string_view name, const Json& value) {
    const std::string text = value.is_string() ? value.get<std::string>() : dump(value);
    const std::string_view number = trim(text);
    const auto share = read_as<double>(number.substr(0, number.size() - number.ends_with('%')));
    if (!shares.emplace(trim(name), share).second) {
      throw UsageError("{} is given twice", as_printable(trim(name)));
    }
  };
  if (json.is_object()) {
    for (const auto& [name, value] : json.items()) add(name, value);
    return;
  }
  const auto text = read_as<std::string>(json);
  for (const std::string_view pair : split(text, ',')) {
    if (trim(pair).empty() && !shares.empty()) continue;
    const auto equals = pair.rfind('=');
    if (equals == std::string_view::npos) {
      throw UsageError("'{}' is not of the form road=37.5", as_printable(pair));
    }
    add(pair.substr(0, equals), pair.substr(equals + 1));
  }
}

}  // namespace

void declare_wanted(Options& options, semantic::Wanted& wanted) {
  options.start_heading("By what a labeller sees");
  options
      .add("layout", "ITEM|GRID.csv", "Rank by where the classes lie",
           [&](const Json& json) { read(json, wanted.layout); })
      .naming(Option::Names::item);
  options.add("grid", "ROW;ROW", "The same, typed: water,water;road,* where * is \"don't care\"",
              [&](const Json& json) { wanted.grid = read_grid(json); });
  options.add_many("shares", "CLASS=PERCENT", "Rank by how much of each class: road=50,building=50",
                   [&](const Json& json) { read_shares(json, wanted.shares); });
  options
      .add("shares_like", "ITEM", "The same, with the shares of an example",
           [&](const Json& json) { read(json, wanted.shares_like); })
      .naming(Option::Names::item);
  declare_encoding(options, wanted.encoding);
}

semantic::Wanted wanted_from(const Json& arguments) {
  semantic::Wanted wanted;
  Options options;
  declare_wanted(options, wanted);
  options.assign(arguments);
  return wanted;
}

Json arguments_of(const semantic::Wanted& wanted) {
  Json arguments = Json::object();
  if (wanted.layout) arguments["layout"] = to_string(*wanted.layout);
  if (wanted.grid) arguments["grid"] = *wanted.grid;
  if (!wanted.shares.empty()) arguments["shares"] = wanted.shares;
  if (wanted.shares_like) arguments["shares_like"] = to_string(*wanted.shares_like);
  if (!wanted.encoding.empty()) arguments["encoding"] = wanted.encoding;
  return arguments;
}

void declare_encoding(Options& options, std::string& encoding) {
  options.add("encoding", "NAME", encoding,
              "Of the CSV file, such as windows-1252 or utf-16 (default UTF-8)");
}

}  // namespace quadrat::commands
