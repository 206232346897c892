#include "app/commands/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace quadrat::commands {

void Table::add(const std::vector<std::string>& cells) {
  std::ranges::transform(cells, std::back_inserter(rows_.emplace_back()), as_printable);
}

std::string Table::str() const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths.at(i) = std::max(widths.at(i), row[i].size());
  }
  std::string text;
  for (const auto& row : rows_) {
    std::size_t filled = row.size();
    while (filled > 0 && row[filled - 1].empty()) --filled;
    for (std::size_t i = 0; i < filled; ++i) {
      const std::size_t width = i + 1 < filled || alignment_[i] == 'r' ? widths[i] : 0;
      text += i > 0 ? "  " : "";
      text += alignment_[i] == 'r' ? fmt::format("{:>{}}", row[i], width)
                                   : fmt::format("{:<{}}", row[i], width);
    }
    text += '\n';
  }
  return text;
}

}  // namespace quadrat::commands
