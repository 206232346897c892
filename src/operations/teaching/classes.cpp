#include "operations/teaching/classes.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "base/json.h"
#include "base/text.h"
#include "methods/labelling/classes.h"
#include "quadrat/base/error.h"

namespace quadrat::semantic {

std::optional<Label> find_class(const Classes& classes, std::string_view name) {
  const auto found = std::ranges::find(classes, fold_case(trim(name)),
                                       [](const TileClass& each) { return fold_case(each.name); });
  if (found == classes.end()) return {};
  return found - classes.begin();
}

Label require_class(const Classes& classes, std::string_view name) {
  if (const auto label = find_class(classes, name)) return *label;
  std::vector<std::string> names;
  std::ranges::transform(classes, std::back_inserter(names), &TileClass::name);
  throw UsageError("there is no class '{}'; there are: {}", as_printable(name),
                   fmt::join(names, ", "));
}

Label add_class(Classes& classes, std::string_view name) {
  if (const auto known = find_class(classes, name)) return *known;
  if (classes.size() == labelling::kMostClasses) {
    throw UsageError("there can be at most {} classes", labelling::kMostClasses);
  }
  classes.push_back({labelling::class_name(name)});
  return classes.size() - 1;
}

std::string colour_text(std::uint32_t colour) { return fmt::format("#{:06X}", colour); }

std::optional<std::uint32_t> parse_colour(std::string_view text) {
  std::uint32_t colour = 0;
  const char* end = text.data() + text.size();
  if (text.size() != 7 || text[0] != '#') return {};
  if (std::from_chars(&text[1], end, colour, 16).ptr != end) return {};
  return colour;
}

Json json_of(const TileClass& shown) {
  Json json{{"id", shown.id},
            {"code", shown.code},
            {"name", shown.name},
            {"colour", colour_text(shown.colour)}};
  if (shown.is_deleted) json["deleted"] = true;
  return json;
}

Json json_of(const Classes& classes) {
  Json json = Json::array();
  for (const TileClass& each : classes) json.push_back(json_of(each));
  return json;
}

}  // namespace quadrat::semantic
