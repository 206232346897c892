#pragma once

// The names and colours of classes, and the files that list them.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/collection/collection.h"
#include "quadrat/labeling/labeller.h"

namespace quadrat::semantic {

using labeling::Label;
using labeling::TileClass;
using Classes = std::vector<TileClass>;

// Names match in any letter case.
std::optional<Label> find_class(const Classes& classes, std::string_view name);

// Throws UsageError, listing the known classes, if there is none of that name.
Label require_class(const Classes& classes, std::string_view name);

// The class of that name, which is added if it is new: with an unused colour unless one is given.
Label add_class(Classes& classes, std::string_view name, std::optional<std::uint32_t> colour = {});

// "#3C1098".
std::string colour_text(std::uint32_t colour);
std::optional<std::uint32_t> parse_colour(std::string_view text);

// [{name, colour}].
Json json_of(const Classes& classes);

// The cells of a CSV file, trimmed, without its blank lines.
using Cells = std::vector<std::vector<std::string>>;
Cells read_csv(Collection& collection, const std::filesystem::path& path, const Monitor& monitor);

// What the pixels of masks mean. Several values may mean one class.
struct MaskKey {
  struct Entry {
    bool is_colour = false;
    std::int32_t value = 0;
    Label label = 0;
  };

  Classes classes;
  std::vector<Entry> entries;
};

// From the cells of a classes.csv; `source` names it in errors.
MaskKey parse_mask_key(const Cells& table, const std::string& source);

}  // namespace quadrat::semantic
