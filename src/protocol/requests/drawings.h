#pragma once

// Pictures that quadrat makes. Each is written to `out`, whose extension gives the format.

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/labelling/labels.h"
#include "records/json.h"

namespace quadrat::requests {

inline constexpr std::size_t kMostSheetCells = 1000;

enum class CellMark { none, example, like, unlike };

// The corners of a thing in a picture, as shares of its width and height.
using Outline = std::vector<std::array<double, 2>>;

struct SheetCell {
  std::string caption;
  Bytes thumbnail;              // a JPEG
  std::optional<Address> item;  // read if there is no thumbnail
  CellMark mark = CellMark::none;
  std::vector<SheetCell> parts;  // if there are any, their pictures make this one, as a mosaic
  Outline outline;
};

// A picture that cannot be read, as on a drive that is away, leaves its place empty with a warning.
struct DrawSheet {
  static constexpr std::string_view kName = "draw_sheet";
  std::vector<SheetCell> cells;
  std::filesystem::path out;
  ExtractSettings settings;

  using Reply = std::nullptr_t;
};

struct DrawLabels {
  static constexpr std::string_view kName = "draw_labels";
  enum class Form { overlay, geotiff };
  Form form = Form::overlay;
  Address item;
  ExtractSettings settings;
  Bytes labels;  // for each cell, a position in `classes`
  std::vector<labelling::TileClass> classes;
  std::filesystem::path out;

  using Reply = std::nullptr_t;
};

QUADRAT_DECLARE_JSON(SheetCell);
QUADRAT_DECLARE_JSON(DrawSheet);
QUADRAT_DECLARE_JSON(DrawLabels);

}  // namespace quadrat::requests
