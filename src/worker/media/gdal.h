#pragma once

// What every user of GDAL shares: a safe set-up, and where a raster's pixels lie on Earth.

#include <gdal.h>

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "quadrat/records/geo.h"

namespace quadrat::media {

// Starts GDAL, once: silent, with a small cache, with no way to the network or into archives, and
// with only the drivers GTiff, PNG, JPEG, BMP, PNM, JP2OpenJPEG and MEM.
void start_gdal();

// GDAL's last error on this thread, without the file's name.
std::string gdal_cause();

struct CloseDataset {
  void operator()(GDALDatasetH dataset) const { GDALClose(dataset); }
};
using Dataset = std::unique_ptr<void, CloseDataset>;

// Opens a raster for reading. Throws Error with the cause, also if it is past the limits.
// A mask `may_be_blank` almost throughout, and so be tiny for its pixels.
Dataset open_dataset(const std::filesystem::path& path, int threads = 1, bool may_be_blank = false);

Size size_of(GDALDatasetH dataset);
Size block_of(GDALDatasetH dataset);

// Of a dataset or a band; empty if there is no such item.
std::string_view metadata(GDALMajorObjectH object, const std::string& key, const char* domain);

// Throws if the blocks of a dataset, or of one of its overviews, are too large to hold.
void check_block(GDALDatasetH dataset);

// Whether asking for overviews could make GDAL open a file anywhere, named in the metadata of the
// raster or of an .ovr or .msk beside it.
bool has_foreign_overviews(GDALDatasetH dataset);

// Whether a world file or an .aux.xml lies beside the file. Does not start GDAL.
bool has_georeference_sidecar(const std::filesystem::path& path);

struct Georeference {
  std::array<double, 6> transform;  // GDAL's, from pixels to the coordinates of `crs`
  std::string crs;                  // WKT; empty if unknown
};

// From the file itself, its control points, a world file with or without a .prj, or an .aux.xml.
std::optional<Georeference> georeference_of(GDALDatasetH dataset);

// None for a file that is not a georeferenced raster, such as a photo or a video.
std::optional<Georeference> georeference_of(const std::filesystem::path& path);

// Both change pairs of (x, y) in place. A point that has no counterpart becomes NaN.
void pixels_to_lonlat(const Georeference& georeference, std::span<double> points);
void lonlat_to_pixels(const Georeference& georeference, std::span<double> points);

// None unless all of the raster's corners are on Earth.
std::optional<Footprint> footprint_of(const Georeference& georeference, Size size);

}  // namespace quadrat::media
