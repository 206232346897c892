#include "quadrat/commands/semantic_options.h"

#include "quadrat/base/json.h"
#include "quadrat/base/text.h"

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
    return grid;
  }
  for (const Json& row : json) {
    if (!row.is_array()) throw UsageError("{} is not a row of class names", dump(row));
    grid.emplace_back();
    for (const Json& cell : row)
      grid.back().push_back(cell.is_null() ? "" : read_as<std::string>(cell));
  }
  return grid;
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
                   [&](const Json& json) { read(json, wanted.shares); });
  options
      .add("shares_like", "ITEM", "The same, with the shares of an example",
           [&](const Json& json) { read(json, wanted.shares_like); })
      .naming(Option::Names::item);
}

}  // namespace quadrat::commands
