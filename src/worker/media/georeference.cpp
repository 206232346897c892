// Reading and writing a georeference. footprint.cpp puts it to use.

#include "worker/media/georeference.h"

#include <gdal_alg.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/files.h"
#include "quadrat/base/error.h"
#include "records/sidecars.h"
#include "worker/media/gdal.h"
#include "worker/media/pages.h"

namespace quadrat::media {
namespace {

namespace fs = std::filesystem;

// A spline's cost grows with the cube of its points, so a grid of this many steps thins them.
constexpr int kMostSteps = 22;
constexpr int kRpcSteps = 8;

std::string wkt_of(const OGRSpatialReference* crs) {
  if (crs == nullptr || crs->IsEmpty()) return "";
  return crs->exportToWkt(std::array<const char*, 2>{"FORMAT=WKT2", nullptr}.data());
}

// A world file names no coordinate system. ESRI's programs put it in a .prj; failing that, only
// degrees give pixels this small.
std::string crs_of_world_file(const fs::path& path, const std::array<double, 6>& transform) {
  OGRSpatialReference crs;
  if (const auto prj = find_sidecar(path, Sidecar::projection)) {
    const Bytes bytes = read_file(*prj, 1 << 20);
    const std::string text(bytes.begin(), bytes.end());
    crs.importFromWkt(text.c_str() + (text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  } else if (std::hypot(transform[1], transform[4]) < 0.01 && transform[0] >= -180 &&
             transform[0] <= 360 && std::abs(transform[3]) <= 90) {
    crs.SetWellKnownGeogCS("WGS84");
  }
  return wkt_of(&crs);
}

// A raster that is rotated, or whose coordinates are not known to be a map's, stays as it is
// stored.
void put_north_up(Georeference& georeference, Size size) {
  auto& [left, across, shear_x, top, shear_y, down] = georeference.transform;
  if (georeference.crs.empty() || shear_x != 0 || shear_y != 0) return;
  georeference.orientation = Orientation::mirrored(across < 0, down > 0);
  if (across < 0) left += std::exchange(across, -across) * size.width;
  if (down > 0) top += std::exchange(down, -down) * size.height;
}

std::optional<Georeference> from_transform(GDALDatasetH dataset) {
  Georeference found{};
  if (GDALGetGeoTransform(dataset, found.transform.data()) != CE_None) return std::nullopt;
  found.crs = wkt_of(OGRSpatialReference::FromHandle(GDALGetSpatialRef(dataset)));
  const fs::path path = GDALGetDescription(dataset);
  if (found.crs.empty() && find_sidecar(path, Sidecar::world)) {
    found.crs = crs_of_world_file(path, found.transform);
  }
  put_north_up(found, size_of(dataset));
  return found;
}

// Longitudes that fall into two groups, over half a turn apart, belong side by side: they jump at
// the date line, or at Greenwich if they run to 360. Those a whole turn apart are a world map's.
void join_longitudes(std::vector<ControlPoint>& points) {
  std::vector<double> sorted(points.size());
  std::ranges::transform(points, sorted.begin(), &ControlPoint::x);
  std::ranges::sort(sorted);
  const auto last_below = std::ranges::adjacent_find(
      sorted, [](double low, double high) { return high - low > 180 && high - low < 360; });
  if (last_below == sorted.end()) return;
  for (ControlPoint& point : points) point.x += point.x <= *last_below ? 360 : 0;
}

// Keeps the point that is nearest to each node of a grid. For a few points that grid is the
// pixels, since a spline cannot take two places from one.
std::vector<ControlPoint> thinned(const std::vector<ControlPoint>& points, Size size) {
  const bool is_few = points.size() <= kMostSteps * kMostSteps;
  const double across = is_few ? 1 : 1.0 * size.width / kMostSteps;
  const double down = is_few ? 1 : 1.0 * size.height / kMostSteps;
  const auto off_grid = [&](const ControlPoint& point) {
    return std::hypot(std::remainder(point.column, across), std::remainder(point.row, down));
  };
  std::map<std::pair<double, double>, ControlPoint> nearest;
  for (const ControlPoint& point : points) {
    const std::pair node{std::rint(point.row / down), std::rint(point.column / across)};
    const bool is_outside =
        std::min(node.first, node.second) < 0 || std::max(node.first, node.second) > kMostSteps;
    if (is_outside && !is_few) continue;
    ControlPoint& kept = nearest.try_emplace(node, point).first->second;
    if (off_grid(point) < off_grid(kept)) kept = point;
  }
  std::vector<ControlPoint> kept;
  kept.reserve(nearest.size());
  for (const auto& [node, point] : nearest) kept.push_back(point);
  return kept;
}

// None if the points are fewer than three, or lie in one line.
std::optional<Georeference> fit(std::vector<ControlPoint> points, const OGRSpatialReference* crs,
                                Size size) {
  std::set<std::pair<double, double>> places;  // a spline cannot pass twice through one
  std::erase_if(points, [&](const ControlPoint& point) {
    return !std::isfinite(point.column + point.row + point.x + point.y) ||
           !places.emplace(point.x, point.y).second;
  });
  if (crs != nullptr && crs->IsGeographic() != 0) join_longitudes(points);
  Georeference found{.crs = wkt_of(crs), .control_points = thinned(points, size)};
  const std::vector<GDAL_GCP> list = as_gcps(found.control_points);
  const auto fits = [&](int roughly) {
    return GDALGCPsToGeoTransform(list.size(), list.data(), found.transform.data(), roughly) != 0;
  };
  if (list.size() < 3 || !fits(TRUE)) return std::nullopt;
  if (fits(FALSE)) found.control_points.clear();  // within a quarter of a pixel
  return found;
}

std::optional<Georeference> from_control_points(GDALDatasetH dataset) {
  std::vector<ControlPoint> points;
  const GDAL_GCP* first = GDALGetGCPs(dataset);
  for (const GDAL_GCP& point : std::span(first, GDALGetGCPCount(dataset))) {
    points.push_back({point.dfGCPPixel, point.dfGCPLine, point.dfGCPX, point.dfGCPY});
  }
  return fit(std::move(points), OGRSpatialReference::FromHandle(GDALGetGCPSpatialRef(dataset)),
             size_of(dataset));
}

// With no map of heights at hand, the ground is taken to lie at the scene's mean height.
std::optional<Georeference> from_rational_polynomials(GDALDatasetH dataset) {
  GDALRPCInfoV2 camera{};
  if (GDALExtractRPCInfoV2(GDALGetMetadata(dataset, "RPC"), &camera) == 0) return std::nullopt;
  constexpr double kPixelsOfError = 0.01;
  const Transformer transformer(
      GDALCreateRPCTransformerV2(&camera, FALSE, kPixelsOfError, nullptr));
  if (!transformer) return std::nullopt;
  const Size size = size_of(dataset);
  std::vector<ControlPoint> points;
  for (int row = 0; row <= kRpcSteps; ++row) {
    for (int column = 0; column <= kRpcSteps; ++column) {
      const double x = 1.0 * size.width * column / kRpcSteps;
      const double y = 1.0 * size.height * row / kRpcSteps;
      ControlPoint point{x, y, x, y};
      double height = camera.dfHEIGHT_OFF;
      int found = 0;
      GDALRPCTransform(transformer.get(), FALSE, 1, &point.x, &point.y, &height, &found);
      if (found != 0) points.push_back(point);
    }
  }
  const OGRSpatialReference wgs84(SRS_WKT_WGS84_LAT_LONG);
  return fit(std::move(points), &wgs84, size);
}

}  // namespace

std::vector<GDAL_GCP> as_gcps(std::span<const ControlPoint> points) {
  static char unnamed = '\0';
  std::vector<GDAL_GCP> list;
  for (const auto& [column, row, x, y] : points) {
    list.push_back({&unnamed, &unnamed, column, row, x, y, 0});
  }
  return list;
}

bool has_georeference_sidecar(const fs::path& path) {
  return find_sidecar(path, Sidecar::world) || find_sidecar(path, Sidecar::auxiliary);
}

std::optional<Georeference> georeference_of(GDALDatasetH dataset) {
  for (const auto read : {from_transform, from_control_points, from_rational_polynomials}) {
    if (auto found = read(dataset)) return found;
  }
  return std::nullopt;
}

std::optional<Georeference> georeference_of(const fs::path& path, int page) {
  try {
    if (identify(path).format == Format::tiff) return TiffPages(path).georeference(page);
    return georeference_of(open_dataset(path).get());
  } catch (const Error&) {
    return std::nullopt;
  }
}

void write_georeference(GDALDatasetH dataset, Georeference georeference, int factor) {
  if (georeference.control_points.empty()) {
    for (const int term : {1, 2, 4, 5}) georeference.transform[term] *= factor;
    GDALSetGeoTransform(dataset, georeference.transform.data());
    GDALSetProjection(dataset, georeference.crs.c_str());
    return;
  }
  for (ControlPoint& point : georeference.control_points) {
    point.column /= factor;
    point.row /= factor;
  }
  const std::vector<GDAL_GCP> list = as_gcps(georeference.control_points);
  GDALSetGCPs(dataset, list.size(), list.data(), georeference.crs.c_str());
}

}  // namespace quadrat::media
