#include "worker/annotations/annotations.h"

#include <fmt/ranges.h>
#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <array>
#include <functional>

#include "base/testing.h"
#include "worker/media/gdal.h"

namespace quadrat::annotations {
namespace {

using testing::ElementsAre;

constexpr int kTile = 8;
constexpr int kTiles = 32;  // a side

using Transform = std::array<double, 6>;
using Points = std::vector<std::array<double, 2>>;

class Annotations : public testing::Test {
 protected:
  // With the value 1 in the upper quarter of its rows as they are stored, and 2 below.
  std::filesystem::path raster(const std::string& name, int epsg = 0, Transform transform = {}) {
    media::start_gdal();
    constexpr int kSide = kTile * kTiles;
    const media::Dataset dataset(GDALCreate(GDALGetDriverByName("GTiff"), (folder_ / name).c_str(),
                                            kSide, kSide, 1, GDT_Byte, nullptr));
    Bytes values(kSide * kSide, 2);
    std::fill_n(values.begin(), values.size() / 4, 1);
    EXPECT_EQ(GDALRasterIO(GDALGetRasterBand(dataset.get(), 1), GF_Write, 0, 0, kSide, kSide,
                           values.data(), kSide, kSide, GDT_Byte, 0, 0),
              CE_None);
    if (epsg != 0) {
      GDALSetGeoTransform(dataset.get(), transform.data());
      GDALSetProjection(dataset.get(), system(epsg).exportToWkt().c_str());
    }
    return folder_ / name;
  }

  // The features are labelled 0, 1, and so on.
  Bytes burn(const std::filesystem::path& picture, const std::vector<std::string>& geometries,
             int epsg = 0) {
    std::vector<std::string> features;
    features.reserve(geometries.size());
    for (const std::string& geometry : geometries) {
      features.push_back(R"({"type":"Feature","properties":{"class":"a"},"geometry":)" + geometry +
                         "}");
    }
    const std::string crs =
        epsg == 0
            ? ""
            : fmt::format(R"("crs":{{"type":"name","properties":{{"name":"EPSG:{}"}}}},)", epsg);
    const auto file = folder_.write(
        "areas.geojson", fmt::format(R"({{"type":"FeatureCollection",{}"features":[{}]}})", crs,
                                     fmt::join(features, ",")));
    std::vector<LabelledShape> shapes;
    for (const Feature& feature : read_features(file, "")) {
      shapes.push_back({feature.shape, static_cast<Label>(shapes.size())});
    }
    Bytes labels = burn_shapes(shapes, picture, kTile).labels;
    labels.resize(kTiles * kTiles, kNoLabel);
    return labels;
  }

  static std::string ring(double west, double south, double east, double north) {
    return fmt::format(
        "{}", Points{{west, south}, {east, south}, {east, north}, {west, north}, {west, south}});
  }
  static std::string polygon(const std::string& rings) {
    return R"({"type":"Polygon","coordinates":[)" + rings + "]}";
  }

  static OGRSpatialReference system(int epsg) {
    OGRSpatialReference crs;
    crs.importFromEPSG(epsg);
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
  }

  // Asks `truth` at the corners of each tile, in the system `to`; a tile is judged if they agree.
  static void expect_labels(const Bytes& labels, int from, const Transform& transform, int to,
                            const std::function<Label(double, double)>& truth) {
    const std::array ends{system(from), system(to)};
    const std::unique_ptr<OGRCoordinateTransformation> projection(
        OGRCreateCoordinateTransformation(&ends.front(), &ends.back()));
    const auto truth_at = [&](int column, int row) {
      double x = transform[0] + transform[1] * column * kTile;
      double y = transform[3] + transform[5] * row * kTile;
      projection->Transform(1, &x, &y);
      return truth(x, y);
    };
    std::array<int, 2> judged{};
    int wrong = 0;
    for (int cell = 0; cell < kTiles * kTiles; ++cell) {
      const int x = cell % kTiles;
      const int y = cell / kTiles;
      const Label label = truth_at(x, y);
      if (truth_at(x + 1, y) != label || truth_at(x, y + 1) != label ||
          truth_at(x + 1, y + 1) != label)
        continue;
      ++judged[label == 0 ? 0 : 1];
      wrong += labels[cell] != label ? 1 : 0;
    }
    EXPECT_EQ(wrong, 0);
    EXPECT_THAT(judged, testing::Each(testing::Gt(20)));
  }

  ScratchFolder folder_;
};

TEST_F(Annotations, LongEdgesAreStraightInDegrees) {
  const Transform utm{490'000, 100, 0, 6'665'000, 0, -100};
  const auto picture = raster("utm.tif", 32633, utm);
  const auto south_of_60 = [](double, double latitude) -> Label {
    return latitude < 60 ? 0 : kNoLabel;
  };
  // The second reaches where the raster's projection has no coordinates.
  for (const std::string& outer :
       {ring(10, 55, 20, 60), ring(-75, 0, 105, 60), ring(-180, -90, 180, 60)}) {
    expect_labels(burn(picture, {polygon(outer)}), 32633, utm, 4326, south_of_60);
  }
}

TEST_F(Annotations, EdgesOfAProjectedLayerAreStraightOnItsMap) {
  const Transform degrees{14.9, 0.001, 0, 60.1, 0, -0.001};
  const Bytes labels =
      burn(raster("degrees.tif", 4326, degrees), {polygon(ring(2e5, 6e6, 8e5, 6.65e6))}, 32633);
  expect_labels(labels, 4326, degrees, 32633,
                [](double, double y) -> Label { return y < 6.65e6 ? 0 : kNoLabel; });
}

TEST_F(Annotations, TheDateLineIsNoEdgeHoweverItIsWritten) {
  const std::vector<std::string> spellings{
      polygon(ring(179.5, -1, 180.5, 1)), polygon(ring(-180.5, -1, -179.5, 1)),
      polygon(ring(179.5, -1, -179.5, 1)),
      fmt::format(R"({{"type":"MultiPolygon","coordinates":[[{}],[{}]]}})", ring(179.5, -1, 180, 1),
                  ring(-180, -1, -179.5, 1))};
  const auto truth = [](double longitude, double latitude) -> Label {
    return std::abs(std::remainder(longitude - 180, 360.0)) < 0.5 && std::abs(latitude) < 1
               ? 0
               : kNoLabel;
  };
  for (const auto& [epsg, transform] : {std::pair{4326, Transform{178.7, 0.01, 0, 1.3, 0, -0.01}},
                                        {4326, {-181.3, 0.01, 0, 1.3, 0, -0.01}},
                                        {32660, {700'000, 1000, 0, 130'000, 0, -1000}}}) {
    const auto picture = raster("pacific.tif", epsg, transform);
    for (const std::string& spelling : spellings) {
      SCOPED_TRACE(spelling);
      expect_labels(burn(picture, {spelling}), epsg, transform, 4326, truth);
    }
  }
}

TEST_F(Annotations, APolygonLiesAtBothEndsOfAWorldMapFrom0To360) {
  const Transform world{0, 360.0 / 256, 0, 90, 0, -180.0 / 256};
  expect_labels(burn(raster("world.tif", 4326, world), {polygon(ring(-50, -40, 30, 40))}), 4326,
                world, 4326, [](double x, double y) -> Label {
                  return (x < 30 || x > 310) && std::abs(y) < 40 ? 0 : kNoLabel;
                });
}

TEST_F(Annotations, HolesAreLeftOutAndTheSmallerShapeWins) {
  const auto picture = raster("a.tif", 4326, {200, 0.125, 0, 32, 0, -0.125});
  const Bytes labels =
      burn(picture,
           {R"({"type":"Point","coordinates":[-156.5,31.5]})", polygon(ring(-159, 31, -158, 32)),
            polygon(ring(-170, 0, -155, 40) + "," + ring(-158, 31, -157, 32))});
  EXPECT_THAT(Bytes(labels.begin(), labels.begin() + 6),
              ElementsAre(2, 1, kNoLabel, 0, 2, kNoLabel));
}

TEST_F(Annotations, AMaskIsTurnedNorthUpWithItsPicture) {
  const MaskKey key{.by_number = {{1, 0}, {2, 1}}};
  const auto south_up = raster("south-up.tif", 4326, {10, 0.01, 0, 50, 0, 0.01});
  const auto north_up = raster("north-up.tif", 4326, {10, 0.01, 0, 52.56, 0, -0.01});
  const auto plain = raster("plain.tif");
  const auto top_and_bottom = [&](const auto& mask, const auto& picture) {
    const Bytes labels = read_mask(mask, picture, key, kTile).labels;
    return std::array{labels.front(), labels.back()};
  };
  EXPECT_THAT(top_and_bottom(plain, north_up), ElementsAre(0, 1));
  EXPECT_THAT(top_and_bottom(plain, south_up), ElementsAre(1, 0));
  EXPECT_THAT(top_and_bottom(south_up, north_up), ElementsAre(1, 0));
  EXPECT_THAT(top_and_bottom(north_up, south_up), ElementsAre(0, 1));
}

TEST_F(Annotations, MetresWithoutACoordinateSystemAreRefused) {
  EXPECT_THAT([&] { burn(raster("a.tif"), {polygon(ring(5e5, 5e6, 6e5, 6e6))}); },
              fails_with("feature 1 is not in degrees"));
}

TEST_F(Annotations, ATableIsReadAsExcelWritesIt) {
  const auto file = folder_.write("a.csv", "sep=;\r\n\"r\xE9; d\"; 3\r\n\r\nsea;4\r\n");
  EXPECT_THAT(read_csv(file, "windows-1252"),
              ElementsAre(ElementsAre("ré; d", "3"), ElementsAre("sea", "4")));
  EXPECT_THAT([&] { read_csv(file, "utf-8"); }, fails_with("is not utf-8 text"));
}

}  // namespace
}  // namespace quadrat::annotations
