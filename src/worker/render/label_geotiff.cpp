#include <cpl_conv.h>
#include <gdal_priv.h>
#include <gdal_rat.h>

#include <algorithm>
#include <limits>
#include <ranges>

#include "base/text.h"
#include "worker/media/gdal.h"
#include "worker/media/georeference.h"
#include "worker/render/labels.h"

namespace quadrat::render {
namespace {

// The narrowest type that holds the classes' codes and one more value, for tiles without a label.
struct Values {
  GDALDataType type = GDT_Int32;
  std::int32_t none = std::numeric_limits<std::int32_t>::min();
};

Values values_for(const std::vector<labelling::TileClass>& classes) {
  const auto [least, most] =
      std::ranges::minmax(classes | std::views::transform(&labelling::TileClass::code));
  for (const auto [type, top] : {Values{GDT_Byte, 0xFF}, Values{GDT_UInt16, 0xFFFF}}) {
    if (least > 0 && most <= top) return {type, 0};
    if (least == 0 && most < top) return {type, top};
  }
  return {};
}

// GeoTIFF has no place for category names, so they go where GDAL keeps its own metadata: as an
// attribute table, which QGIS shows in the legend, and as items that any reader of tags can list.
void describe_classes(GDALRasterBand& band, const std::vector<labelling::TileClass>& classes,
                      Values values) {
  const bool has_palette = values.type == GDT_Byte;  // many readers refuse a wider one
  GDALColorTable palette;
  GDALDefaultRasterAttributeTable table;
  table.CreateColumn("Value", GFT_Integer, GFU_MinMax);
  table.CreateColumn("Class", GFT_String, GFU_Name);
  table.CreateColumn("Red", GFT_Integer, GFU_Red);
  table.CreateColumn("Green", GFT_Integer, GFU_Green);
  table.CreateColumn("Blue", GFT_Integer, GFU_Blue);
  for (int row = 0; const labelling::TileClass& each : classes) {
    const Colour colour = colour_of(each.colour);
    const GDALColorEntry entry{colour[0], colour[1], colour[2], 255};
    const std::string text = as_printable(each.name);
    if (has_palette) palette.SetColorEntry(each.code, &entry);
    band.SetMetadataItem(fmt::format("CLASS_{}", each.code).c_str(), text.c_str());
    table.SetValue(row, 0, each.code);
    table.SetValue(row, 1, text.c_str());
    for (int c = 0; c < 3; ++c) table.SetValue(row, 2 + c, int{colour[c]});
    ++row;
  }
  if (has_palette) band.SetColorTable(&palette);
  band.SetDefaultRAT(&table);
  band.SetNoDataValue(values.none);
  band.SetDescription("class");
}

}  // namespace

void write_label_geotiff(const Address& source, const LabelMap& map,
                         const std::filesystem::path& out) {
  const TileGrid& grid = map.grid;
  if (grid.cells() == 0) throw Error("the picture is smaller than one tile");
  media::start_gdal();
  const auto georeference = media::georeference_of(source.path, source.page.value_or(1));
  const CPLConfigOptionSetter no_sidecar("GDAL_PAM_ENABLED", "NO", false);
  CPLErrorReset();
  const Values values = values_for(map.classes);
  const std::array<const char*, 2> options{"COMPRESS=DEFLATE", nullptr};
  media::Dataset dataset(GDALCreate(GDALGetDriverByName("GTiff"), out.c_str(), grid.columns,
                                    grid.rows, 1, values.type, options.data()));
  const auto check = [&](bool done) {
    if (!done) throw Error(About(as_printable(out.string())), "{}", media::gdal_cause());
  };
  check(dataset != nullptr);
  if (georeference) media::write_georeference(dataset.get(), *georeference, grid.tile_size);
  GDALSetMetadataItem(dataset.get(), "TIFFTAG_SOFTWARE", "quadrat", nullptr);
  GDALRasterBand& band = *GDALRasterBand::FromHandle(GDALGetRasterBand(dataset.get(), 1));
  describe_classes(band, map.classes, values);
  std::vector<std::int32_t> codes;
  codes.reserve(map.labels.size());
  for (const labelling::Label label : map.labels) {
    codes.push_back(label == labelling::kNoLabel ? values.none : map.classes[label].code);
  }
  check(band.RasterIO(GF_Write, 0, 0, grid.columns, grid.rows, codes.data(), grid.columns,
                      grid.rows, GDT_Int32, 0, 0) == CE_None);
  check(GDALClose(dataset.release()) == CE_None);
}

}  // namespace quadrat::render
