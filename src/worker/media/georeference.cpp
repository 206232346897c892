#include <ogr_spatialref.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/files.h"
#include "quadrat/base/error.h"
#include "worker/media/gdal.h"

namespace quadrat::media {
namespace {

namespace fs = std::filesystem;

constexpr double kMetresPerDegree = 111'195;
constexpr int kSteps = 16;

// The file that differs from `path` by having one of the extensions, in lower or upper case.
std::optional<fs::path> sibling(fs::path path, std::initializer_list<std::string> extensions) {
  for (std::string extension : extensions) {
    for (const auto change : {::tolower, ::toupper}) {
      std::ranges::transform(extension, extension.begin(),
                             [&](unsigned char c) { return change(c); });
      std::error_code ignored;
      if (fs::is_regular_file(path.replace_extension(extension), ignored)) return path;
    }
  }
  return std::nullopt;
}

bool has_world_file(const fs::path& path) {
  const std::string own = path.extension().string();
  if (own.size() < 3) return false;
  return sibling(path, {{'.', own[1], own.back(), 'w'}, own + 'w', ".wld"}).has_value();
}

std::string wkt_of(const OGRSpatialReference* crs) {
  if (crs == nullptr || crs->IsEmpty()) return "";
  return crs->exportToWkt(std::array<const char*, 2>{"FORMAT=WKT2", nullptr}.data());
}

// A world file names no coordinate system. ESRI's programs put it in a .prj; failing that, only
// degrees give pixels this small.
std::string crs_of_world_file(const fs::path& path, const std::array<double, 6>& transform) {
  OGRSpatialReference crs;
  if (const auto prj = sibling(path, {".prj"})) {
    const Bytes bytes = read_file(*prj, 1 << 20);
    const std::string text(bytes.begin(), bytes.end());
    crs.importFromWkt(text.c_str() + (text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  } else if (std::hypot(transform[1], transform[4]) < 0.01 && std::abs(transform[0]) <= 180 &&
             std::abs(transform[3]) <= 90) {
    crs.SetWellKnownGeogCS("WGS84");
  }
  return wkt_of(&crs);
}

void apply(std::array<double, 6> transform, std::span<double> points) {
  for (std::size_t i = 0; i + 1 < points.size(); i += 2) {
    GDALApplyGeoTransform(transform.data(), points[i], points[i + 1], &points[i], &points[i + 1]);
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
      longitude += std::remainder(node[0] - longitude, 360.0);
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
  lonlat_to_pixels(georeference, poles);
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

bool has_georeference_sidecar(const fs::path& path) {
  std::error_code ignored;
  return has_world_file(path) || fs::is_regular_file(path.string() + ".aux.xml", ignored);
}

std::optional<Georeference> georeference_of(GDALDatasetH dataset) {
  Georeference found{};
  if (GDALGetGeoTransform(dataset, found.transform.data()) == CE_None) {
    found.crs = wkt_of(OGRSpatialReference::FromHandle(GDALGetSpatialRef(dataset)));
    const fs::path path = GDALGetDescription(dataset);
    if (found.crs.empty() && has_world_file(path))
      found.crs = crs_of_world_file(path, found.transform);
    return found;
  }
  const int points = GDALGetGCPCount(dataset);
  if (points < 3 ||
      GDALGCPsToGeoTransform(points, GDALGetGCPs(dataset), found.transform.data(), TRUE) == 0) {
    return std::nullopt;
  }
  found.crs = wkt_of(OGRSpatialReference::FromHandle(GDALGetGCPSpatialRef(dataset)));
  return found;
}

std::optional<Georeference> georeference_of(const fs::path& path) {
  try {
    return georeference_of(open_dataset(path).get());
  } catch (const Error&) {
    return std::nullopt;
  }
}

void pixels_to_lonlat(const Georeference& georeference, std::span<double> points) {
  apply(georeference.transform, points);
  project(georeference.crs, SRS_WKT_WGS84_LAT_LONG, points);
  for (std::size_t i = 0; i + 1 < points.size(); i += 2) {
    // Global grids often reach half a pixel past the poles.
    const bool on_earth = std::abs(points[i + 1]) <= 92 && std::abs(points[i]) <= 720;
    points[i] = on_earth ? std::remainder(points[i], 360.0) : NAN;
    points[i + 1] = on_earth ? std::clamp(points[i + 1], -90.0, 90.0) : NAN;
  }
}

void lonlat_to_pixels(const Georeference& georeference, std::span<double> points) {
  project(SRS_WKT_WGS84_LAT_LONG, georeference.crs, points);
  std::array<double, 6> inverse{};
  if (GDALInvGeoTransform(georeference.transform.data(), inverse.data()) == 0) inverse.fill(NAN);
  apply(inverse, points);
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
