#include "app/commands/semantic_options.h"

#include <algorithm>
#include <array>

#include "app/commands/query_options.h"
#include "base/json.h"
#include "base/text.h"
#include "operations/query/grid.h"

namespace quadrat::commands {
namespace {

constexpr const char* kEncodingHelp =
    "Of the CSV file, such as windows-1252 or utf-16 (default UTF-8)";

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

semantic::Cells best_labels(const LabelClause::Seen& seen) {
  semantic::Cells grid(seen.rows);
  auto label = seen.labels.begin();
  for (std::vector<std::string>& row : grid) {
    for (int x = 0; x < seen.columns && label != seen.labels.end(); ++x, ++label) {
      row.push_back(*label < seen.classes.size() ? seen.classes[*label] : "");
    }
  }
  return grid;
}

}  // namespace

void declare_labels(Options& options, std::vector<LabelClause>& labels) {
  using By = LabelClause::By;
  const auto taking = [&labels](By by) {
    return [&labels, by](const Json& json) {
      labels.push_back({.by = by, .source = read_item(json)});
    };
  };
  const auto add_shares = [&labels](const Json& json) {
    if (json == Json::object()) return;
    if (labels.empty() || labels.back().by != By::shares) labels.push_back({.by = By::shares});
    read_shares(json, labels.back().shares);
  };
  options.start_heading("By what a labeller sees");
  options.add("layout", "ITEM|GRID.csv", "Rank by where the classes lie", taking(By::layout))
      .naming(Option::Names::item);
  options.add("grid", "ROW;ROW", "The same, typed: water,water;road,* where * is \"don't care\"",
              [&](const Json& json) { labels.push_back({.grid = read_grid(json)}); });
  options.add_many("shares", "CLASS=PERCENT", "Rank by how much of each class: road=50,building=50",
                   add_shares);
  options.add("shares_like", "ITEM", "The same, with the shares of an example", taking(By::shares))
      .naming(Option::Names::item);
  options.add("encoding", "NAME", kEncodingHelp, [&](const Json& json) {
    for (LabelClause& clause : labels) read(json, clause.encoding);
  });
}

bool asks_for_labels(const Json& arguments) {
  const auto is_given = [&](const char* name) { return !arguments.value(name, Json()).empty(); };
  return std::ranges::any_of(std::array{"layout", "grid", "shares", "shares_like"}, is_given);
}

Json arguments_of(std::span<const LabelClause> labels) {
  Json arguments = Json::object();
  for (const LabelClause& clause : labels) {
    const bool is_layout = clause.by == LabelClause::By::layout;
    if (clause.source && (clause.source->presence != Presence::gone || clause.needs_its_file())) {
      arguments[is_layout ? "layout" : "shares_like"] = to_string(clause.source->address);
    } else if (is_layout) {
      arguments["grid"] = clause.seen ? best_labels(*clause.seen) : clause.grid;
    } else {
      arguments["shares"] = clause.shares;
    }
    if (!clause.encoding.empty()) arguments["encoding"] = clause.encoding;
  }
  return arguments;
}

void declare_encoding(Options& options, std::string& encoding) {
  options.add("encoding", "NAME", encoding, kEncodingHelp);
}

}  // namespace quadrat::commands
