#include <fmt/ranges.h>
#include <gdal_alg.h>
#include <gdal_priv.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <cmath>

#include "quadrat/annotations/ballot.h"
#include "quadrat/base/files.h"
#include "quadrat/base/text.h"
#include "quadrat/media/gdal.h"

namespace quadrat::annotations {
namespace {

namespace fs = std::filesystem;

constexpr int kMostSamplesPerSide = 8;  // of a tile
constexpr double kMostSamples = 3e8;

GDALDatasetUniquePtr open_geojson(const fs::path& path) {
  media::start_gdal();
  RegisterOGRGeoJSON();
  open_for_reading(path);
  CPLErrorReset();
  GDALDatasetUniquePtr dataset(
      GDALDataset::Open(("GeoJSON:" + path.string()).c_str(), GDAL_OF_VECTOR));
  if (!dataset || dataset->GetLayerCount() == 0) {
    throw Error("{}: is not GeoJSON in UTF-8: {}", path.string(), media::gdal_cause());
  }
  return dataset;
}

bool is_polygon(const OGRGeometry* shape) {
  const auto type = shape != nullptr ? wkbFlatten(shape->getGeometryType()) : wkbNone;
  return type == wkbPolygon || type == wkbMultiPolygon;
}

int class_field(const OGRFeatureDefn& definition, const std::string& field, const fs::path& path) {
  std::vector<std::string> usual{field};
  if (field.empty()) usual = {"class", "class_name", "classname", "label", "name"};
  for (const std::string& name : usual) {
    if (const int index = definition.GetFieldIndex(name.c_str()); index >= 0) return index;
  }
  if (field.empty() && definition.GetFieldCount() == 1) return 0;
  std::vector<std::string> names(definition.GetFieldCount());
  for (int i = 0; i < std::ssize(names); ++i) names[i] = definition.GetFieldDefn(i)->GetNameRef();
  throw UsageError("{}: say with --field which property holds the class; there are: {}",
                   path.string(), fmt::join(names, ", "));
}

struct Shape {
  std::unique_ptr<OGRMultiPolygon> polygons;
  double label = 0;
};

// In WGS 84, largest first. Files from a GIS often name another system in a "crs" member.
std::vector<Shape> read_shapes(const fs::path& path, std::span<const std::uint8_t> labels) {
  const GDALDatasetUniquePtr dataset = open_geojson(path);
  OGRLayer& layer = *dataset->GetLayer(0);
  OGRSpatialReference lonlat;
  lonlat.SetWellKnownGeogCS("CRS84");
  const std::unique_ptr<OGRCoordinateTransformation> to_lonlat(
      OGRCreateCoordinateTransformation(layer.GetSpatialRef(), &lonlat));
  std::vector<Shape> shapes;
  std::size_t number = 0;
  for (const auto& feature : layer) {
    const std::uint8_t label = number < labels.size() ? labels[number++] : kUnlabelled;
    if (label == kUnlabelled || !is_polygon(feature->GetGeometryRef())) continue;
    std::unique_ptr<OGRMultiPolygon> polygons(
        OGRGeometryFactory::forceToMultiPolygon(feature->StealGeometry())->toMultiPolygon());
    OGREnvelope box;
    const bool moved = to_lonlat && polygons->transform(to_lonlat.get()) == OGRERR_NONE;
    polygons->getEnvelope(&box);
    if (!moved || std::max(-box.MinY, box.MaxY) > 90 || std::max(-box.MinX, box.MaxX) > 360) {
      throw Error("{}: feature {} is not in degrees; export the layer as EPSG:4326", path.string(),
                  number);
    }
    shapes.push_back({std::move(polygons), static_cast<double>(label)});
  }
  std::ranges::stable_sort(shapes, std::greater(),
                           [](const Shape& shape) { return shape.polygons->get_Area(); });
  return shapes;
}

// Moves all points at once, since setting up a projection is slow. Drops shapes that the picture's
// projection cannot hold.
void move_to_samples(std::vector<Shape>& shapes, const media::Georeference& place, double scale) {
  const auto for_each_point = [](Shape& shape, const auto& visit) {
    for (OGRPolygon* polygon : *shape.polygons) {
      for (OGRLinearRing* ring : *polygon) {
        for (int i = 0; i < ring->getNumPoints(); ++i) visit(*ring, i);
      }
    }
  };
  std::vector<double> points;
  for (Shape& shape : shapes) {
    for_each_point(shape, [&](const OGRLinearRing& ring, int i) {
      points.insert(points.end(), {ring.getX(i), ring.getY(i)});
    });
  }
  media::lonlat_to_pixels(place, points);
  const double* next = points.data();
  for (Shape& shape : shapes) {
    for_each_point(shape, [&](OGRLinearRing& ring, int i) {
      if (!std::isfinite(next[0] + next[1])) shape.label = kUnlabelled;
      ring.setPoint(i, next[0] * scale, next[1] * scale);
      next += 2;
    });
  }
  std::erase_if(shapes, [](const Shape& shape) { return shape.label == kUnlabelled; });
}

Bytes vote(const std::vector<Shape>& shapes, const TileGrid& grid, int side) {
  const Size size{grid.columns * side, grid.rows * side};
  const media::Dataset canvas(
      GDALCreate(GDALGetDriverByName("MEM"), "", size.width, size.height, 1, GDT_Byte, nullptr));
  if (!canvas) throw Error("cannot draw the polygons: {}", media::gdal_cause());
  GDALRasterBandH band = GDALGetRasterBand(canvas.get(), 1);
  std::vector<OGRGeometryH> handles;
  std::vector<double> labels;
  for (const Shape& shape : shapes) {
    handles.push_back(OGRGeometry::ToHandle(shape.polygons.get()));
    labels.push_back(shape.label);
  }
  const auto unmoved = [](void*, int, int count, double*, double*, double*, int* done) {
    std::fill_n(done, count, 1);
    return 1;
  };
  const int first_band = 1;
  bool sound =
      GDALFillRaster(band, kUnlabelled, 0) == CE_None &&
      GDALRasterizeGeometries(canvas.get(), 1, &first_band, handles.size(), handles.data(), unmoved,
                              nullptr, labels.data(), nullptr, nullptr, nullptr) == CE_None;
  Ballot ballot(grid.columns, side);
  Bytes row(size.width);
  for (int y = 0; sound && y < size.height; ++y) {
    sound = GDALRasterIO(band, GF_Read, 0, y, size.width, 1, row.data(), size.width, 1, GDT_Byte, 0,
                         0) == CE_None;
    ballot.add_row(row);
  }
  if (!sound) throw Error("cannot draw the polygons: {}", media::gdal_cause());
  return ballot.winners();
}

}  // namespace

std::vector<std::string> polygon_classes(const fs::path& path, const std::string& field) {
  const GDALDatasetUniquePtr dataset = open_geojson(path);
  OGRLayer& layer = *dataset->GetLayer(0);
  const int index = class_field(*layer.GetLayerDefn(), field, path);
  std::vector<std::string> names;
  for (const auto& feature : layer) {
    names.emplace_back(
        is_polygon(feature->GetGeometryRef()) ? trim(feature->GetFieldAsString(index)) : "");
  }
  return names;
}

Truth burn_polygons(const fs::path& path, std::span<const std::uint8_t> labels,
                    const fs::path& image, int tile_size) {
  const auto place = media::georeference_of(image);
  if (!place || place->crs.empty()) throw Error("it has no georeference to place polygons by");
  const media::Dataset dataset = media::open_dataset(image);
  const Size size{GDALGetRasterXSize(dataset.get()), GDALGetRasterYSize(dataset.get())};
  const TileGrid grid(size, tile_size);
  if (grid.cells() == 0) return {size};

  const auto side = static_cast<int>(
      std::clamp<double>(std::sqrt(kMostSamples / grid.cells()), 1, kMostSamplesPerSide));
  std::vector<Shape> shapes = read_shapes(path, labels);
  move_to_samples(shapes, *place, static_cast<double>(side) / tile_size);
  return {size, vote(shapes, grid, side)};
}

}  // namespace quadrat::annotations
