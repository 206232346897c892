#pragma once

// Where a raster's pixels lie on Earth.

#include <gdal.h>

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "quadrat/records/geo.h"
#include "worker/media/pixels.h"

namespace quadrat::media {

struct ControlPoint {
  double column = 0;
  double row = 0;
  double x = 0;
  double y = 0;
};

std::vector<GDAL_GCP> as_gcps(std::span<const ControlPoint> points);

// From the pixels of the upright picture to the coordinates of `crs`.
struct Georeference {
  std::array<double, 6> transform;  // GDAL's affine one; with control points, their best fit
  std::string crs;                  // WKT; empty if unknown

  // Where no affine transform fits, a thin-plate spline through these is used.
  std::vector<ControlPoint> control_points;

  // Puts north up and east to the right, where the file stores its rows or columns in reverse.
  Orientation orientation;
};

// Whether a world file or an .aux.xml lies beside the file. Does not start GDAL.
bool has_georeference_sidecar(const std::filesystem::path& path);

// From the file's transform, control points or rational polynomials (RPCs), or from its sidecars.
std::optional<Georeference> georeference_of(GDALDatasetH dataset);

// None for a file that is not a georeferenced raster, such as a photo or a video.
std::optional<Georeference> georeference_of(const std::filesystem::path& path, int page = 1);

// Places a new raster, each of whose pixels stands for `factor` by `factor` of the picture's.
void write_georeference(GDALDatasetH dataset, Georeference georeference, int factor);

// Both change pairs of (x, y) in place. A point that has no counterpart becomes NaN. Longitudes
// come out within ±180°, and may go in on any turn around the Earth.
void pixels_to_lonlat(const Georeference& georeference, std::span<double> points);
void lonlat_to_pixels(const Georeference& georeference, Size size, std::span<double> points);

// None unless all of the raster's corners are on Earth.
std::optional<Footprint> footprint_of(const Georeference& georeference, Size size);

}  // namespace quadrat::media
