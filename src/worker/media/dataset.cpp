// Opening a file with GDAL, within the limits and without being led to another.

#include "base/files.h"
#include "base/text.h"
#include "quadrat/base/error.h"
#include "worker/media/format.h"
#include "worker/media/gdal.h"
#include "worker/media/limits.h"

#include <cpl_conv.h>

namespace quadrat::media {
namespace {

constexpr std::size_t kMaxBlockBytes = std::size_t{1} << 30;
constexpr int kMaxBands = 10'000;

Dataset open_unchecked(const std::filesystem::path& path, const std::string& part = {}) {
  open_for_reading(path);  // refuses pipes, and names the cause better
  CPLErrorReset();
  // An absolute path cannot be taken for a driver's prefix, such as GTIFF_DIR:.
  const std::string name = part.empty() ? std::filesystem::absolute(path).string() : part;
  Dataset dataset(
      GDALOpenEx(name.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY, nullptr, nullptr, nullptr));
  if (!dataset || GDALGetRasterCount(dataset.get()) == 0) {
    throw Error("damaged or cut short: {}", gdal_cause());
  }
  return dataset;
}

// How many bands are decoded to read one.
int bands_together(GDALDatasetH dataset) {
  const bool interleaved = metadata(dataset, "INTERLEAVE", "IMAGE_STRUCTURE") == "PIXEL";
  return interleaved ? GDALGetRasterCount(dataset) : 1;
}

// Overviews come first in a cloud-optimised GeoTIFF, so reading them alone would not notice a
// missing end.
void check_complete(GDALDatasetH dataset, std::uint64_t file_bytes) {
  const Size size = size_of(dataset);
  const Size block = block_of(dataset);
  GDALRasterBandH band = GDALGetRasterBand(dataset, GDALGetRasterCount(dataset));
  double end = 0;
  for (const char* part : {"OFFSET", "SIZE"}) {
    const auto key = fmt::format("BLOCK_{}_{}_{}", part, (size.width - 1) / block.width,
                                 (size.height - 1) / block.height);
    end += parse_number(metadata(band, key, "TIFF")).value_or(0);
  }
  if (end > static_cast<double>(file_bytes)) throw_truncated();
}

}  // namespace

Dataset open_dataset(const std::filesystem::path& path, int threads, bool may_be_blank,
                     const std::string& part) {
  start_gdal();
  const Format format = identify(path).format;
  CPLSetThreadLocalConfigOption("GDAL_NUM_THREADS", std::to_string(threads).c_str());
  Dataset dataset = open_unchecked(path, part);
  const Size size = size_of(dataset.get());
  const std::uint64_t bytes = std::filesystem::file_size(path);
  const bool has_windows = format == Format::tiff || format == Format::jpeg2000;
  const std::uint64_t packed = may_be_blank ? size.area() : bytes;
  check_size(size, has_windows ? kReadInWindows : kReadInRows, packed);
  if (const int bands = GDALGetRasterCount(dataset.get()); bands > kMaxBands) {
    throw Error("it is too large: it has {}, and the limit is {}", count_of(bands, "band"),
                fmt::group_digits(kMaxBands));
  }
  check_density(size.area() * (bands_together(dataset.get()) / 4), packed);  // four make a pixel
  check_complete(dataset.get(), bytes);
  check_block(dataset.get());
  return dataset;
}

std::string_view metadata(GDALMajorObjectH object, const std::string& key, const char* domain) {
  const char* value = GDALGetMetadataItem(object, key.c_str(), domain);
  return value != nullptr ? value : "";
}

std::string_view driver_of(GDALDatasetH dataset) {
  GDALDriverH driver = GDALGetDatasetDriver(dataset);
  return driver != nullptr ? GDALGetDriverShortName(driver) : "";  // a stack of bands has none
}

Size size_of(GDALDatasetH dataset) {
  return {GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset)};
}

Size block_of(GDALDatasetH dataset) {
  Size block;
  GDALGetBlockSize(GDALGetRasterBand(dataset, 1), &block.width, &block.height);
  return block;
}

void check_block(GDALDatasetH dataset) {
  const int bytes = GDALGetDataTypeSizeBytes(GDALGetRasterDataType(GDALGetRasterBand(dataset, 1)));
  const Size block = block_of(dataset);
  if (block.area() > kMaxBlockBytes / bytes / bands_together(dataset) ||
      block.width > kReadInRows.side) {
    throw Error(
        "its blocks are too large: the limit is 1 GB, and {} pixels across; save it with "
        "tiles",
        fmt::group_digits(kReadInRows.side));
  }
}

bool has_foreign_overviews(GDALDatasetH dataset) {
  if (!metadata(dataset, "OVERVIEW_FILE", "OVERVIEWS").empty()) return true;
  for (const char* extension : {".ovr", ".OVR", ".msk", ".MSK"}) {
    const std::string sidecar = GDALGetDescription(dataset) + std::string(extension);
    if (std::error_code ignored; !std::filesystem::exists(sidecar, ignored)) continue;
    try {
      if (has_foreign_overviews(open_unchecked(sidecar).get())) return true;
    } catch (const Error&) {
      return true;  // a pipe, on which GDAL would wait, or of no use
    }
  }
  return false;
}

}  // namespace quadrat::media
