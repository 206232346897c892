#pragma once

// Reads what people have drawn over pictures: masks and polygons, and the tables that go with them.

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "quadrat/base/image.h"
#include "quadrat/base/monitor.h"

namespace quadrat::annotations {

inline constexpr std::uint8_t kUnlabelled = 255;

struct Truth {
  Size size;     // of the picture
  Bytes labels;  // for each cell of its TileGrid, the label that covers more than half of it
};

// A number is a palette index or a grey value; a colour is 0xRRGGBB.
struct MaskKey {
  std::unordered_map<std::int32_t, std::uint8_t> by_number;
  std::unordered_map<std::int32_t, std::uint8_t> by_colour;
};

// Pixels that are transparent, or not in the key, are unlabelled.
Truth read_mask(const std::filesystem::path& path, const MaskKey& key, int tile_size,
                const Monitor& monitor = {});

// For each feature of a GeoJSON file, the value of `field`; empty if it has none, or is no polygon.
// With no `field`, a property called class, label or name is used, else the only one.
std::vector<std::string> polygon_classes(const std::filesystem::path& path,
                                         const std::string& field);

// `labels` has one for each feature. Where polygons overlap, the smaller wins.
Truth burn_polygons(const std::filesystem::path& path, std::span<const std::uint8_t> labels,
                    const std::filesystem::path& image, int tile_size);

// The trimmed cells of a CSV file, without its blank lines.
std::vector<std::vector<std::string>> read_csv(const std::filesystem::path& path);

}  // namespace quadrat::annotations
