#include "operations/query/grid.h"

#include <algorithm>

#include "base/text.h"

namespace quadrat::semantic {
namespace {

bool is_empty(std::string_view cell) { return trim(cell).empty(); }

bool is_wildcard(std::string_view cell) {
  const std::string word = fold_case(trim(cell));
  return word == "*" || word == "?" || word == "-" || word == "any";
}

Label label_of(const std::string& cell, const Classes& classes) {
  if (is_empty(cell) || (is_wildcard(cell) && !find_class(classes, cell)))
    return labelling::kNoLabel;
  return require_class(classes, cell);
}

}  // namespace

Cells without_padding(Cells grid) {
  std::erase_if(grid, [](const Row& row) { return row.size() == 1 && is_empty(row[0]); });
  // Whoever writes * for "don't care" means nothing by an empty row or column.
  const bool has_wildcard = std::ranges::any_of(
      grid, [](const Row& row) { return std::ranges::any_of(row, is_wildcard); });
  const auto require_wildcard = [&](std::string_view what) {
    if (has_wildcard) return;
    throw UsageError("{} is empty; fill it with * if it is \"don't care\", else remove it", what);
  };

  std::size_t columns = 0;  // up to the last that holds anything
  Cells kept;
  for (std::size_t y = 0; y < grid.size(); ++y) {
    const auto last = std::find_if_not(grid[y].rbegin(), grid[y].rend(), is_empty);
    columns = std::max<std::size_t>(columns, grid[y].rend() - last);
    if (last == grid[y].rend()) require_wildcard(fmt::format("row {}", y + 1));
    if (last != grid[y].rend()) kept.push_back(std::move(grid[y]));
  }
  const auto is_padded = [&](const Row& row) { return row.size() > columns; };
  if (!kept.empty() && std::ranges::all_of(kept, is_padded)) {
    require_wildcard(fmt::format("column {}, after the rows' last separator,", columns + 1));
  }
  for (Row& row : kept) row.resize(std::min(row.size(), columns));
  return kept;
}

labelling::Layout painted_layout(const Cells& grid, const Classes& classes) {
  const std::size_t columns = grid.empty() ? 0 : grid.front().size();
  labelling::Layout layout(static_cast<int>(columns), static_cast<int>(grid.size()));
  for (std::size_t y = 0; y < grid.size(); ++y) {
    if (grid[y].size() != columns) {
      throw UsageError("row {} of the grid has {}, but row 1 has {}", y + 1,
                       count_of(grid[y].size(), "cell"), columns);
    }
    for (std::size_t x = 0; x < columns; ++x) {
      try {
        layout.labels[y * columns + x] = label_of(grid[y][x], classes);
      } catch (const UsageError& error) {
        throw UsageError("row {}, column {} of the grid: {}", y + 1, x + 1, error.what());
      }
    }
  }
  if (layout.is_blank()) throw UsageError("the grid names no class");
  return layout;
}

}  // namespace quadrat::semantic
