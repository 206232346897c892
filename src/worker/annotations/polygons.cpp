#include <gdal_alg.h>
#include <ogr_api.h>
#include <ogr_geometry.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "worker/annotations/ballot.h"
#include "worker/media/gdal.h"

namespace quadrat::annotations {
namespace {

constexpr int kMostSamplesPerSide = 8;  // of a tile
constexpr double kMostSamples = 3e8;

struct Shape {
  std::unique_ptr<OGRGeometry> geometry;
  Label label = 0;
  double area = 0;  // 0 for points
};

// Those that may touch the picture, largest first.
std::vector<Shape> shapes_near(std::span<const LabelledShape> all,
                               const std::optional<Footprint>& footprint) {
  std::vector<Shape> shapes;
  for (const auto& [bytes, label] : all) {
    OGRGeometry* geometry = nullptr;
    OGRGeometryFactory::createFromWkb(bytes.data(), nullptr, &geometry, bytes.size());
    Shape shape{std::unique_ptr<OGRGeometry>(geometry), label};
    OGREnvelope box;
    geometry->getEnvelope(&box);
    const bool is_comparable = footprint && box.MinX >= -180 && box.MaxX <= 180;
    if (is_comparable && !intersects(footprint->bounds, {box.MinX, box.MinY, box.MaxX, box.MaxY})) {
      continue;
    }
    if (geometry->getDimension() > 0) shape.area = OGR_G_Area(OGRGeometry::ToHandle(geometry));
    shapes.push_back(std::move(shape));
  }
  std::ranges::stable_sort(shapes, std::greater(), &Shape::area);
  return shapes;
}

void for_each_point(OGRGeometry& geometry, const std::function<void(OGRPoint&)>& function) {
  struct Visitor : OGRDefaultGeometryVisitor {
    using OGRDefaultGeometryVisitor::visit;
    void visit(OGRPoint* point) override { (*function)(*point); }

    const std::function<void(OGRPoint&)>* function = nullptr;
  } visitor;
  visitor.function = &function;
  geometry.accept(&visitor);
}

// Moves all points at once, since setting up a projection is slow. Drops shapes that the picture's
// projection cannot hold.
void move_to_samples(std::vector<Shape>& shapes, const media::Georeference& place, double scale) {
  std::vector<double> points;
  for (Shape& shape : shapes) {
    for_each_point(*shape.geometry, [&](const OGRPoint& point) {
      points.insert(points.end(), {point.getX(), point.getY()});
    });
  }
  media::lonlat_to_pixels(place, points);
  const double* next = points.data();
  for (Shape& shape : shapes) {
    for_each_point(*shape.geometry, [&](OGRPoint& point) {
      if (!std::isfinite(next[0] + next[1])) shape.label = kNoLabel;
      point.setX(next[0] * scale);
      point.setY(next[1] * scale);
      next += 2;
    });
  }
  std::erase_if(shapes, [](const Shape& shape) { return shape.label == kNoLabel; });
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
    handles.push_back(OGRGeometry::ToHandle(shape.geometry.get()));
    labels.push_back(shape.label);
  }
  const auto unmoved = [](void*, int, int count, double*, double*, double*, int* done) {
    std::fill_n(done, count, 1);
    return 1;
  };
  const int first_band = 1;
  bool sound =
      GDALFillRaster(band, kNoLabel, 0) == CE_None &&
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

Truth burn_shapes(std::span<const LabelledShape> shapes, const std::filesystem::path& image,
                  int tile_size) {
  const media::Dataset dataset = media::open_dataset(image);
  const auto place = media::georeference_of(dataset.get());
  if (!place || place->crs.empty()) throw Error("it has no georeference to place polygons by");
  const Size size{GDALGetRasterXSize(dataset.get()), GDALGetRasterYSize(dataset.get())};
  const TileGrid grid(size, tile_size);
  std::vector<Shape> near = shapes_near(shapes, media::footprint_of(*place, size));
  if (grid.cells() == 0 || near.empty()) return {size};

  const auto side = static_cast<int>(
      std::clamp<double>(std::sqrt(kMostSamples / grid.cells()), 1, kMostSamplesPerSide));
  move_to_samples(near, *place, static_cast<double>(side) / tile_size);
  Truth truth{size, vote(near, grid, side)};
  for (const Shape& shape : near) {
    if (shape.geometry->getDimension() > 0) continue;
    for_each_point(*shape.geometry, [&](const OGRPoint& point) {
      const double x = std::floor(point.getX() / side);
      const double y = std::floor(point.getY() / side);
      if (x < 0 || x >= grid.columns || y < 0 || y >= grid.rows) return;
      truth.labels[static_cast<std::size_t>(y * grid.columns + x)] = shape.label;
    });
  }
  return truth;
}

}  // namespace quadrat::annotations
