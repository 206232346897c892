// From pixels to longitude and latitude, and back.

#include <gdal_alg.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "records/rings.h"
#include "worker/media/gdal.h"
#include "worker/media/georeference.h"

namespace quadrat::media {
namespace {

constexpr double kMetresPerDegree = 111'195;
constexpr int kSteps = 16;

enum class Towards { map, pixels };

// Null if there are no control points, or if no spline passes through them.
Transformer spline_of(const Georeference& georeference) {
  const std::vector<GDAL_GCP> list = as_gcps(georeference.control_points);
  return Transformer(list.empty() ? nullptr
                                  : GDALCreateTPSTransformer(list.size(), list.data(), FALSE));
}

// Between the picture's pixels and the coordinates of its own system.
void apply(const Georeference& georeference, Towards end, std::span<double> points) {
  const Transformer spline = spline_of(georeference);
  std::array<double, 6> affine = georeference.transform;
  if (end == Towards::pixels &&
      GDALInvGeoTransform(georeference.transform.data(), affine.data()) == 0) {
    affine.fill(NAN);
  }
  for (std::size_t i = 0; i + 1 < points.size(); i += 2) {
    double& x = points[i];
    double& y = points[i + 1];
    if (!spline) {
      GDALApplyGeoTransform(affine.data(), x, y, &x, &y);
      continue;
    }
    double height = 0;
    int found = 0;
    GDALTPSTransform(spline.get(), end == Towards::pixels ? TRUE : FALSE, 1, &x, &y, &height,
                     &found);
    if (found == 0) x = y = NAN;
  }
}

void project(const std::string& from, const std::string& to, std::span<double> points) {
  start_gdal();
  std::array<OGRSpatialReference, 2> ends;
  ends[0].importFromWkt(from.c_str());
  ends[1].importFromWkt(to.c_str());
  for (auto& crs : ends) crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  const std::unique_ptr<OGRCoordinateTransformation> projection(
      from.empty() || to.empty() ? nullptr
                                 : OGRCreateCoordinateTransformation(&ends.front(), &ends.back()));
  for (std::size_t i = 0; i + 1 < points.size(); i += 2) {
    if (!projection || projection->Transform(1, &points[i], &points[i + 1]) == 0) {
      points[i] = points[i + 1] = NAN;
    }
  }
}

// The box around every `stride`-th node. Longitudes are followed from node to node, so that the
// date line is no edge; west and east may lie beyond ±180.
Bounds extent(const std::vector<double>& lattice, int stride) {
  Bounds box{lattice[0], lattice[1], lattice[0], lattice[1]};
  double row_start = lattice[0];
  for (int row = 0; row <= kSteps; ++row) {
    double longitude = row_start;
    for (int column = 0; column <= kSteps; ++column) {
      const double* node = &lattice[2 * (row * (kSteps + 1) + column)];
      if (std::isnan(node[0])) continue;
      longitude = longitude_near(node[0], longitude);
      if (column == 0) row_start = longitude;
      if (row % stride != 0 || column % stride != 0) continue;
      box = {std::min(box.west, longitude), std::min(box.south, node[1]),
             std::max(box.east, longitude), std::max(box.north, node[1])};
    }
  }
  return box;
}

// The corners' box, as GIS programs report it, unless the edges bulge past it by over a pixel.
Bounds bounds_of(const Footprint& footprint) {
  const Bounds all = extent(footprint.lattice, 1);
  const Bounds corners = extent(footprint.lattice, kSteps);
  const double bulge = std::max({corners.west - all.west, corners.south - all.south,
                                 all.east - corners.east, all.north - corners.north});
  Bounds box = bulge * kMetresPerDegree > footprint.ground_size ? all : corners;
  if (box.east - box.west >= 360 - 1e-9) return {-180, box.south, 180, box.north};
  const double turns = std::floor((box.west + 180) / 360);
  box.west -= 360 * turns;
  box.east = std::remainder(box.east - 360 * turns, 360.0);
  return box;
}

void reach_poles(const Georeference& georeference, Size size, Bounds& box) {
  if (box.east - box.west < 180 && box.west <= box.east) return;
  std::array<double, 4> poles{0, 90, 0, -90};
  lonlat_to_pixels(georeference, size, poles);
  const auto inside = [&](double x, double y) {
    return x > 0 && x < size.width && y > 0 && y < size.height;
  };
  if (inside(poles[0], poles[1])) box = {-180, box.south, 180, 90};
  if (inside(poles[2], poles[3])) box = {-180, -90, 180, box.north};
}

// The side of a square as large as the pixel with corners at the three positions.
double ground_size(std::span<const double> corners) {
  const double shrink = std::cos(corners[1] * std::numbers::pi / 180);
  const auto east = [&](int i) {
    return std::remainder(corners[2 * i] - corners[0], 360.0) * shrink;
  };
  const auto north = [&](int i) { return corners[2 * i + 1] - corners[1]; };
  const double area = std::abs(east(1) * north(2) - east(2) * north(1));
  return std::isfinite(area) ? kMetresPerDegree * std::sqrt(area) : 0;
}

}  // namespace

void pixels_to_lonlat(const Georeference& georeference, std::span<double> points) {
  apply(georeference, Towards::map, points);
  project(georeference.crs, SRS_WKT_WGS84_LAT_LONG, points);
  for (std::size_t i = 0; i + 1 < points.size(); i += 2) {
    // Global grids often reach half a pixel past the poles.
    const bool on_earth = std::abs(points[i + 1]) <= 92 && std::abs(points[i]) <= 720;
    points[i] = on_earth ? std::remainder(points[i], 360.0) : NAN;
    points[i + 1] = on_earth ? std::clamp(points[i + 1], -90.0, 90.0) : NAN;
  }
}

void lonlat_to_pixels(const Georeference& georeference, Size size, std::span<double> points) {
  project(SRS_WKT_WGS84_LAT_LONG, georeference.crs, points);
  // A raster in degrees may count on past 180.
  if (OGRSpatialReference(georeference.crs.c_str()).IsGeographic() != 0) {
    const std::array<double, 6>& affine = georeference.transform;
    const double middle = affine[0] + (affine[1] * size.width + affine[2] * size.height) / 2;
    for (std::size_t i = 0; i < points.size(); i += 2)
      points[i] = longitude_near(points[i], middle);
  }
  apply(georeference, Towards::pixels, points);
}

std::optional<Footprint> footprint_of(const Georeference& georeference, Size size) {
  std::vector<double> points;
  for (int row = 0; row <= kSteps; ++row) {
    for (int column = 0; column <= kSteps; ++column) {
      points.insert(points.end(),
                    {1.0 * size.width * column / kSteps, 1.0 * size.height * row / kSteps});
    }
  }
  const std::size_t nodes = points.size();
  // One pixel beside the middle, which may be a pole.
  const double x = 0.45 * size.width;
  const double y = 0.5 * size.height;
  points.insert(points.end(), {x, y, x + 1, y, x, y + 1});
  pixels_to_lonlat(georeference, points);
  for (const int corner : {0, kSteps, kSteps * (kSteps + 1), kSteps * (kSteps + 2)}) {
    if (std::isnan(points[2 * corner])) return std::nullopt;
  }
  Footprint footprint{.ground_size = ground_size(std::span(points).subspan(nodes)),
                      .steps = kSteps};
  points.resize(nodes);
  footprint.lattice = std::move(points);
  footprint.bounds = bounds_of(footprint);
  reach_poles(georeference, size, footprint.bounds);
  return footprint;
}

}  // namespace quadrat::media
