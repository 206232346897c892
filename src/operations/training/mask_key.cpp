#include "operations/training/mask_key.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "methods/labelling/classes.h"

namespace quadrat::semantic {
namespace {

// Where a classes.csv keeps what.
struct Columns {
  std::size_t name = 0;
  std::vector<std::size_t> values;  // of a colour, a number or both
  std::vector<std::size_t> rgb;     // none or three
};

std::vector<std::size_t> columns_called(const Row& header,
                                        std::initializer_list<std::string_view> titles) {
  std::vector<std::size_t> found;
  for (const std::string_view title : titles) {
    const auto at = std::ranges::find(header, title, fold_case);
    if (at != header.end()) found.push_back(at - header.begin());
  }
  return found;
}

std::optional<MaskKey::Entry> parse_value(std::string_view text) {
  if (const auto colour = parse_colour(text)) return {{true, static_cast<std::int32_t>(*colour)}};
  if (const auto number = labelling::parse_code(text)) return {{false, *number}};
  return {};
}

bool is_value(const std::string& text) { return parse_value(text).has_value(); }

std::optional<Columns> columns_by_header(const Row& row) {
  const auto names = columns_called(row, {"name", "class name", "class_name", "class", "label"});
  if (names.empty() || std::ranges::any_of(row, is_value)) return {};
  Columns columns{names[0], columns_called(row, {"value", "colour", "color", "hex", "number"}),
                  columns_called(row, {"r", "red", "g", "green", "b", "blue"})};
  if (columns.rgb.size() != 3) columns.rgb.clear();
  if (columns.values.empty()) columns.values = columns_called(row, {"id", "index", "code"});
  if (columns.values.empty() && columns.rgb.empty()) columns.values = {names[0] == 0 ? 1U : 0U};
  return columns;
}

// A mask may hold numbers or colours, so a row that gives both matches either.
std::vector<MaskKey::Entry> parse_entries(const Row& row, const Columns& columns) {
  std::vector<MaskKey::Entry> entries;
  for (const std::size_t column : columns.values) {
    const auto entry = parse_value(row[column]);
    if (!entry) throw UsageError("'{}' is neither #RRGGBB nor a whole number", row[column]);
    entries.push_back(*entry);
  }
  if (columns.rgb.empty()) return entries;
  std::int32_t colour = 0;
  for (const std::size_t column : columns.rgb) {
    const auto level = parse_value(row[column]);
    if (!level || level->is_colour || level->value < 0 || level->value > 255) {
      throw UsageError("'{}' is not a number from 0 to 255", row[column]);
    }
    colour = colour << 8 | level->value;
  }
  entries.push_back({true, colour});
  return entries;
}

void add_row(MaskKey& key, const Row& row, const Columns& columns) {
  const std::vector<MaskKey::Entry> entries = parse_entries(row, columns);
  const Label label = add_class(key.classes, row[columns.name]);
  for (const auto& [is_colour, value, unset] : entries) {
    for (const MaskKey::Entry& other : key.entries) {
      if (other.is_colour != is_colour || other.value != value || other.label == label) continue;
      throw UsageError("its value is already that of {}", key.classes[other.label].name);
    }
    if (!is_colour) {
      key.add_number(label, value);
      continue;
    }
    key.entries.push_back({true, value, label});
    std::uint32_t& colour = key.classes[label].colour;
    if (colour == labelling::kNoColour) colour = value;
  }
}

}  // namespace

void MaskKey::add_number(Label label, std::int32_t number) {
  entries.push_back({false, number, label});
  if (std::exchange(classes[label].is_numbered, true)) return;
  classes[label].code = number;
}

MaskKey parse_mask_key(const Cells& table, const std::string& source) {
  const auto is_header = [](const Row& row) { return columns_by_header(row).has_value(); };
  const auto header = std::ranges::find_if(table, is_header);
  std::optional<Columns> columns;
  if (header != table.end()) columns = columns_by_header(*header);

  MaskKey key;
  for (Row row : std::span(columns ? header + 1 : table.begin(), table.end())) {
    const auto filled = std::ssize(row) - std::ranges::count(row, "");
    const bool is_title = filled == 1 && !columns;
    if (filled == 0 || is_title || is_header(row)) continue;
    const std::string line = fmt::format("{}", fmt::join(row, ","));
    row.resize(std::max({row.size(), header != table.end() ? header->size() : 0, std::size_t{2}}));
    if (!columns)
      columns = is_value(row[0]) && !is_value(row[1]) ? Columns{1, {0}} : Columns{0, {1}};
    try {
      add_row(key, row, *columns);
    } catch (const UsageError& error) {
      throw Error(About(std::string(source)), "in the row '{}': {}", as_printable(line),
                  error.what());
    }
  }
  if (key.classes.size() < 2) {
    throw Error(About(std::string(source)),
                "needs at least two rows of a name and a value, such as road,#6EC1E4");
  }
  return key;
}

}  // namespace quadrat::semantic
