#include <gdal_alg.h>
#include <ogr_geometry.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>

#include "records/rings.h"
#include "worker/annotations/ballot.h"
#include "worker/media/gdal.h"
#include "worker/media/georeference.h"

namespace quadrat::annotations {
namespace {

constexpr int kMostSamplesPerSide = 8;  // of a tile
constexpr double kMostSamples = 3e8;
constexpr int kPiecesAcross = 256;  // into which an edge as long as the picture is cut

struct Shape {
  std::unique_ptr<OGRGeometry> geometry;
  Label label = 0;
  double area = 0;  // 0 for points
};

// A box a little larger than the picture, with its west below its east. It stops short of the
// meridian opposite the picture's middle, where a map of the whole Earth is torn.
Bounds surroundings(const media::Georeference& place, Size size) {
  constexpr double kAlmostHalfTurn = 180 - 1e-7;
  std::array middle{size.width / 2.0, size.height / 2.0};
  media::pixels_to_lonlat(place, middle);
  const double meridian = std::isnan(middle[0]) ? 0 : middle[0];
  Bounds box{meridian - kAlmostHalfTurn, -90, meridian + kAlmostHalfTurn, 90};
  const auto footprint = media::footprint_of(place, size);
  if (!footprint) return box;
  const auto [west, south, east, north] = footprint->bounds;
  const double width = east - west + (west > east ? 360 : 0);
  box.south = std::max(box.south, south - (north - south) / 100);
  box.north = std::min(box.north, north + (north - south) / 100);
  if (width < 360) {
    const double centre = longitude_near(west + width / 2, meridian);
    box.west = std::max(box.west, centre - 0.51 * width);
    box.east = std::min(box.east, centre + 0.51 * width);
  }
  return box;
}

// Each ring is cut on its own, which keeps what an even-odd fill makes of them, valid or not.
std::unique_ptr<OGRGeometry> areas_within(const OGRMultiPolygon& areas, const Bounds& box) {
  auto kept = std::make_unique<OGRMultiPolygon>();
  for (const OGRPolygon* polygon : areas) {
    OGRPolygon rest;
    for (const OGRLinearRing* line : *polygon) {
      Ring ring;
      for (const OGRPoint& point : *line) ring.push_back({point.getX(), point.getY()});
      for (const Ring& part : parts_within(ring, box)) {
        OGRLinearRing cut;
        for (const auto& [longitude, latitude] : part) cut.addPoint(longitude, latitude);
        rest.addRing(&cut);
      }
    }
    if (rest.IsEmpty() == 0) kept->addGeometry(&rest);
  }
  // Edges are straight in degrees (RFC 7946 §3.1.1), so in the picture's pixels they bend.
  kept->segmentize(std::max(box.east - box.west, box.north - box.south) / kPiecesAcross);
  return kept;
}

std::unique_ptr<OGRGeometry> points_within(const OGRMultiPoint& points, const Bounds& box) {
  auto kept = std::make_unique<OGRMultiPoint>();
  for (const OGRPoint* point : points) {
    const double longitude = longitude_near(point->getX(), (box.west + box.east) / 2);
    if (intersects(box, {longitude, point->getY(), longitude, point->getY()})) {
      kept->addGeometry(point);
    }
  }
  return kept;
}

// What lies within the box, the largest shape first. A projection may not hold what lies far away.
std::vector<Shape> shapes_within(std::span<const LabelledShape> all, const Bounds& box) {
  std::vector<Shape> shapes;
  for (const auto& [bytes, label] : all) {
    OGRGeometry* read = nullptr;
    OGRGeometryFactory::createFromWkb(bytes.data(), nullptr, &read, bytes.size());
    const bool is_area = read->getDimension() > 0;
    const std::unique_ptr<OGRGeometry> whole(is_area ? OGRGeometryFactory::forceToMultiPolygon(read)
                                                     : OGRGeometryFactory::forceToMultiPoint(read));
    auto part = is_area ? areas_within(*whole->toMultiPolygon(), box)
                        : points_within(*whole->toMultiPoint(), box);
    if (part->IsEmpty() != 0) continue;
    shapes.push_back({std::move(part), label, is_area ? whole->toMultiPolygon()->get_Area() : 0});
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
void move_to_samples(std::vector<Shape>& shapes, const media::Georeference& place, Size size,
                     double scale) {
  std::vector<double> points;
  for (Shape& shape : shapes) {
    for_each_point(*shape.geometry, [&](const OGRPoint& point) {
      points.insert(points.end(), {point.getX(), point.getY()});
    });
  }
  media::lonlat_to_pixels(place, size, points);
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
  const Size size = media::size_of(dataset.get());
  const TileGrid grid(size, tile_size);
  std::vector<Shape> near = shapes_within(shapes, surroundings(*place, size));
  std::set<Label> labels;
  for (const Shape& shape : near) labels.insert(shape.label);
  const Bytes present(labels.begin(), labels.end());
  if (grid.cells() == 0 || near.empty()) return {size, {}, present};

  const auto side = static_cast<int>(
      std::clamp<double>(std::sqrt(kMostSamples / grid.cells()), 1, kMostSamplesPerSide));
  move_to_samples(near, *place, size, static_cast<double>(side) / tile_size);
  Truth truth{size, vote(near, grid, side), present};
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
