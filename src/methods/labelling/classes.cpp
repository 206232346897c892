#include "methods/labelling/classes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <set>

#include "base/text.h"
#include "methods/labelling/matrix.h"
#include "quadrat/base/error.h"

namespace quadrat::labelling {
namespace {

constexpr std::size_t kLongestName = 200;

// The colours that maps give to some kinds of ground.
struct Theme {
  std::string_view words;
  std::array<std::uint32_t, 2> shades;
};

constexpr Theme kThemes[] = {
    {"blue water sea ocean lake river pond reservoir canal flood sky", {0x0072B2, 0x56B4E9}},
    {"forest tree wood woodland mangrove orchard", {0x1B7837, 0x009E73}},
    {"green vegetation grass grassland meadow pasture park shrub plant", {0x7FBC41, 0xA6D854}},
    {"yellow crop cropland field farmland agriculture", {0xF0E442, 0xC9B400}},
    {"orange brown land soil bare ground earth desert sand beach", {0xE69F00, 0x8C510A}},
    {"red building built urban town city house roof residential", {0xD55E00, 0xB2182B}},
    {"grey gray road street highway asphalt pavement rock", {0x6E6E6E, 0xA8A8A8}},
    {"white snow ice glacier cloud", {0xF4F4F4, 0xD5E8F0}},
    {"black shadow burnt burned", {0x262626, 0x4D3B33}},
    {"wetland marsh swamp", {0x35978F, 0x80CDC1}}};

// For other names. Those that suggest no kind of ground come first.
constexpr std::uint32_t kPalette[] = {0xCC79A7, 0x7B3294, 0xE69F00, 0xF0E442, 0xD55E00,
                                      0x009E73, 0x8C510A, 0xA6D854, 0x56B4E9, 0x0072B2};

// The last word says most: a "river bank road" is a road.
std::vector<std::uint32_t> colours_suggested_by(std::string_view name) {
  std::string words = fold_case(name);
  std::ranges::replace_if(words, [](char c) { return c == '_' || c == '-' || c == '/'; }, ' ');
  const std::vector<std::string_view> parts = split(words, ' ');
  for (const std::string_view word : std::views::reverse(parts)) {
    for (const Theme& theme : kThemes) {
      for (const std::string_view known : split(theme.words, ' ')) {
        if (word == known || word == std::string(known) + "s") {
          return {theme.shades.begin(), theme.shades.end()};
        }
      }
    }
  }
  return {};
}

}  // namespace

bool is_class_name(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName && is_printable(name);
}

std::string class_name(std::string_view typed) {
  const std::string_view name = trim(typed);
  if (!is_class_name(name)) {
    throw UsageError("'{}' cannot name a class: use 1 to {} printable characters",
                     as_printable(name), kLongestName);
  }
  return std::string(name);
}

bool is_same_name(std::string_view a, std::string_view b) {
  return fold_case(trim(a)) == fold_case(trim(b));
}

void name_apart(std::span<TileClass> classes) {
  std::set<std::string> names;
  for (const bool deleted : {false, true}) {
    for (TileClass& each : classes) {
      if (each.is_deleted != deleted) continue;
      while (!names.insert(fold_case(each.name)).second) each.name += " (former)";
    }
  }
}

std::optional<std::int32_t> parse_code(std::string_view text) {
  const auto number = parse_number(text);
  if (!number || *number != std::floor(*number) || std::abs(*number) > 2e9) return {};
  return static_cast<std::int32_t>(*number);
}

std::uint32_t default_colour(std::string_view name, std::span<const std::uint32_t> taken) {
  std::vector<std::uint32_t> choices = colours_suggested_by(name);
  choices.insert(choices.end(), std::begin(kPalette), std::end(kPalette));
  for (std::uint32_t i = 0;; ++i) {
    const std::uint32_t colour = i < choices.size() ? choices[i] : (i * 0x9E3779B1U) >> 8;
    if (std::ranges::find(taken, colour) == taken.end()) return colour;
  }
}

std::vector<std::uint32_t> cells_under(const std::optional<Region>& region, const TileGrid& grid) {
  const int side = grid.tile_size;
  const Region whole{0, 0, grid.columns * side, grid.rows * side};
  const Region area = intersection(region.value_or(whole), whole);
  if (area.empty()) return {};
  std::vector<std::uint32_t> cells;
  for (int y = area.y / side; y * side < area.y + area.height; ++y) {
    for (int x = area.x / side; x * side < area.x + area.width; ++x) {
      const Region tile = grid.region(y * grid.columns + x);
      if (2 * intersection(tile, area).size().area() > tile.size().area()) {
        cells.push_back(y * grid.columns + x);
      }
    }
  }
  if (cells.empty()) {
    cells.push_back((area.y + area.height / 2) / side * grid.columns +
                    (area.x + area.width / 2) / side);
  }
  return cells;
}

std::vector<std::uint32_t> cells_to_keep(const std::optional<Region>& region,
                                         const TileGrid& grid) {
  const std::vector<std::uint32_t> cells = cells_under(region, grid);
  return select(cells, spread(cells.size(), kMostCellsKept));
}

}  // namespace quadrat::labelling
