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
#include "quadrat/labeling/labels.h"

namespace quadrat::annotations {

using labeling::kNoLabel;
using labeling::Label;

struct Truth {
  Size size;     // of the picture
  Bytes labels;  // for each cell of its TileGrid, the label that covers more than half of it
};

// A number is a palette index or a grey value; a colour is 0xRRGGBB.
struct MaskKey {
  std::unordered_map<std::int32_t, Label> by_number;
  std::unordered_map<std::int32_t, Label> by_colour;
};

// Pixels that are transparent, or not in the key, are unlabelled.
Truth read_mask(const std::filesystem::path& path, const MaskKey& key, int tile_size,
                const Monitor& monitor = {});

struct Feature {
  std::string name;  // of its class; empty if it has none
  Bytes shape;       // polygons or points, as well-known binary in WGS 84; empty for other shapes
};

// The features of a GeoJSON file, named by their property `field`. With no `field`, one called
// class, label or name is used, else the only one.
std::vector<Feature> read_features(const std::filesystem::path& path, const std::string& field);

struct LabelledShape {
  Bytes shape;  // as in Feature
  Label label = 0;
};

// Where polygons overlap, the smaller wins. A point labels the tile that it lies in.
Truth burn_shapes(std::span<const LabelledShape> shapes, const std::filesystem::path& image,
                  int tile_size);

// The trimmed cells of a CSV file, without its blank lines. `encoding` is a name that iconv knows.
std::vector<std::vector<std::string>> read_csv(const std::filesystem::path& path,
                                               const std::string& encoding);

}  // namespace quadrat::annotations
