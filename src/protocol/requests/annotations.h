#pragma once

// Reading masks, polygons and tables.

#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/json.h"
#include "quadrat/labelling/labels.h"

namespace quadrat::requests {

struct Truth {
  Size size;      // of the picture
  Bytes labels;   // for each cell of its TileGrid, the label that covers more than half of it
  Bytes present;  // each label that is anywhere on the picture, once
};

// A number is a palette index or a grey value; a colour is 0xRRGGBB.
struct MaskKey {
  std::unordered_map<std::int32_t, labelling::Label> by_number;
  std::unordered_map<std::int32_t, labelling::Label> by_colour;
};

struct ReadMask {
  static constexpr std::string_view kName = "read_mask";
  std::filesystem::path path;
  MaskKey key;
  int tile_size = 0;
  std::filesystem::path picture;  // that the mask covers

  using Reply = Truth;
};

struct Feature {
  std::string name;  // of its class; empty if it has none
  Bytes shape;       // polygons or points, as well-known binary in WGS 84; empty for other shapes
};

struct ReadFeatures {
  static constexpr std::string_view kName = "read_features";
  std::filesystem::path path;
  std::string field;

  using Reply = std::vector<Feature>;
};

struct LabelledShape {
  Bytes shape;  // as in Feature
  labelling::Label label = 0;
};

struct BurnShapes {
  static constexpr std::string_view kName = "burn_shapes";
  std::filesystem::path path;  // of the picture
  std::vector<LabelledShape> shapes;
  int tile_size = 0;

  using Reply = Truth;
};

struct ReadCsv {
  static constexpr std::string_view kName = "read_csv";
  std::filesystem::path path;
  std::string encoding;

  using Reply = std::vector<std::vector<std::string>>;
};

QUADRAT_DECLARE_JSON(Truth);
QUADRAT_DECLARE_JSON(MaskKey);
QUADRAT_DECLARE_JSON(ReadMask);
QUADRAT_DECLARE_JSON(Feature);
QUADRAT_DECLARE_JSON(ReadFeatures);
QUADRAT_DECLARE_JSON(LabelledShape);
QUADRAT_DECLARE_JSON(BurnShapes);
QUADRAT_DECLARE_JSON(ReadCsv);

}  // namespace quadrat::requests
