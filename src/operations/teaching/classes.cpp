#include "operations/teaching/classes.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/json.h"
#include "base/text.h"
#include "quadrat/base/error.h"

namespace quadrat::semantic {
namespace {

constexpr std::size_t kLongestName = 200;

std::uint32_t unused_colour(const Classes& classes) {
  // The first seven are Okabe and Ito's, which colour-blind people can tell apart.
  constexpr std::array<std::uint32_t, 10> kColours = {0xE69F00, 0x56B4E9, 0x009E73, 0xF0E442,
                                                      0x0072B2, 0xD55E00, 0xCC79A7, 0x7B3294,
                                                      0x8C510A, 0xA6D854};
  for (std::uint32_t i = 0;; ++i) {
    const std::uint32_t colour = i < kColours.size() ? kColours[i] : (i * 0x9E3779B1U) >> 8;
    if (std::ranges::find(classes, colour, &TileClass::colour) == classes.end()) return colour;
  }
}

}  // namespace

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

Label add_class(Classes& classes, std::string_view name, std::optional<std::uint32_t> colour) {
  if (const auto known = find_class(classes, name)) return *known;
  name = trim(name);
  if (name.empty() || name.size() > kLongestName || !is_printable(name)) {
    throw UsageError("'{}' cannot name a class: use 1 to {} printable characters",
                     as_printable(name), kLongestName);
  }
  if (classes.size() == labelling::kMostClasses) {
    throw UsageError("there can be at most {} classes", labelling::kMostClasses);
  }
  classes.push_back({std::string(name), colour.value_or(unused_colour(classes))});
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

Json json_of(const Classes& classes) {
  Json json = Json::array();
  for (const auto& [name, colour] : classes) {
    json.push_back({{"name", name}, {"colour", colour_text(colour)}});
  }
  return json;
}

}  // namespace quadrat::semantic
