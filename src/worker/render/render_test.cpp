#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <array>

#include "base/testing.h"
#include "worker/media/gdal.h"
#include "worker/media/pixels.h"
#include "worker/render/labels.h"
#include "worker/render/sheet.h"

namespace quadrat::render {
namespace {

using labelling::kNoLabel;
using testing::ElementsAre;

constexpr Colour kRed{255, 0, 0};
constexpr Colour kBlue{0, 0, 255};
constexpr Size kPicture{200, 130};  // three tiles by two

LabelMap map_with(int red_code, int blue_code) {
  return {TileGrid(kPicture, 64),
          {0, 0, 1, kNoLabel, 1, 1},
          {{.name = "roof", .colour = 0xFF0000, .code = red_code},
           {.name = "sea", .colour = 0x0000FF, .code = blue_code}}};
}

Colour pixel_at(const Image& image, int x, int y) {
  const std::uint8_t* pixel = &image.rgb.at(3 * (y * image.size.width + x));
  return {pixel[0], pixel[1], pixel[2]};
}

int count_of_colour(const Image& image, Colour colour) {
  int count = 0;
  for (std::size_t i = 0; i < image.rgb.size(); i += 3) {
    count += std::equal(colour.begin(), colour.end(), &image.rgb[i]) ? 1 : 0;
  }
  return count;
}

TEST(Draw, WhatFallsOutsideIsDropped) {
  Image image = make_canvas({10, 10}, kBlue);
  fill(image, {-5, 7, 8, 50}, kRed);
  EXPECT_EQ(count_of_colour(image, kRed), 3 * 3);
  Text("far away", 13, 100).draw(image, 500, -500, kRed);
  EXPECT_EQ(count_of_colour(image, kBlue), 100 - 3 * 3);
}

TEST(Draw, TextIsNoMarkupAndKeepsToItsWidth) {
  EXPECT_GT(Text("<b>a</b>", 13, 500).width(), 3 * Text("a", 13, 500).width());
  EXPECT_THAT(Text(std::string(300, 'w'), 13, 120).width(),
              testing::AllOf(testing::Gt(60), testing::Le(120)));
}

TEST(Sheet, ShowsEveryPictureWholeAndInItsShape) {
  const Image sheet = contact_sheet(7, [](std::size_t i, int side) {
    return Cell{i == 3 ? make_canvas({4 * side, side}, kBlue) : make_canvas({side, side}, kRed)};
  });
  EXPECT_EQ(count_of_colour(sheet, kRed), 6 * 256 * 256);
  EXPECT_EQ(count_of_colour(sheet, kBlue), 256 * 64);
  EXPECT_THAT([] { contact_sheet(kMostCells + 1, {}); }, fails_with<UsageError>("at most"));
}

TEST(Overlay, TintsEachTileAndOutlinesEachArea) {
  const Image image = overlay(*media::source_of(make_canvas(kPicture, {0, 0, 0})), map_with(1, 2));
  EXPECT_EQ(pixel_at(image, 64, 32), (Colour{96, 0, 0}));  // between two tiles of one class
  EXPECT_EQ(pixel_at(image, 127, 32), kRed);
  EXPECT_EQ(pixel_at(image, 128, 32), kBlue);
  EXPECT_EQ(pixel_at(image, 32, 96), (Colour{0, 0, 0}));
  EXPECT_GT(image.size.height, kPicture.height);
}

TEST(LabelMap, MustFitItsGridAndItsClasses) {
  const LabelMap map = map_with(1, 2);
  EXPECT_THAT([&] { LabelMap(map.grid, {0, 1}, map.classes); }, fails_with("do not fit"));
  EXPECT_THAT([&] { LabelMap(map.grid, {0, 0, 0, 0, 0, 2}, map.classes); },
              fails_with("do not fit"));
}

TEST(LabelGeotiff, HoldsTheCodesOverTheSourcesGround) {
  const ScratchFolder folder;
  media::start_gdal();
  {
    const media::Dataset south_up(GDALCreate(GDALGetDriverByName("GTiff"),
                                             (folder / "a.tif").c_str(), kPicture.width,
                                             kPicture.height, 1, GDT_Byte, nullptr));
    std::array<double, 6> transform{10, 0.25, 0, 20, 0, 0.25};
    GDALSetGeoTransform(south_up.get(), transform.data());
    GDALSetProjection(south_up.get(), SRS_WKT_WGS84_LAT_LONG);
  }
  for (const auto& [red, blue] : {std::pair{7, 2}, {0, 255}, {-1, 70'000}}) {
    write_label_geotiff({folder / "a.tif"}, map_with(red, blue), folder / "labels.tif");
    const GDALDatasetUniquePtr written(GDALDataset::Open((folder / "labels.tif").c_str()));
    GDALRasterBand& band = *written->GetRasterBand(1);
    std::array<int, 6> values{};
    ASSERT_EQ(band.RasterIO(GF_Read, 0, 0, 3, 2, values.data(), 3, 2, GDT_Int32, 0, 0), CE_None);
    const auto none = static_cast<int>(band.GetNoDataValue());
    EXPECT_THAT(values, ElementsAre(red, red, blue, none, blue, blue));
    EXPECT_THAT((std::array{red, blue}), testing::Not(testing::Contains(none)));
    EXPECT_STREQ(band.GetMetadataItem(fmt::format("CLASS_{}", blue).c_str()), "sea");
    std::array<double, 6> transform{};
    GDALGetGeoTransform(GDALDataset::ToHandle(written.get()), transform.data());
    EXPECT_THAT(transform, ElementsAre(10, 16, 0, 52.5, 0, -16));
  }
}

}  // namespace
}  // namespace quadrat::render
