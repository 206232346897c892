#pragma once

#include <string>
#include <vector>

namespace quadrat::commands {

// Columns of text for a terminal. Control characters in a cell are shown, not obeyed.
class Table {
 public:
  // One letter for each column: 'l' aligns it left, 'r' right.
  explicit Table(std::string alignment) : alignment_(std::move(alignment)) {}

  void add(const std::vector<std::string>& cells);
  std::string str() const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace quadrat::commands
