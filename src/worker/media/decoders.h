#pragma once

// The decoders behind open_picture, and what they share.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "worker/media/format.h"
#include "worker/media/gdal.h"
#include "worker/media/limits.h"
#include "worker/media/pixels.h"
#include "worker/media/source.h"
#include "worker/media/tiff_excerpt.h"

namespace quadrat::media {

// Whether a preview shows the same frame as its picture, going by their shapes.
bool same_shape(Size preview, Size picture);

std::unique_ptr<PixelSource> open_jpeg(const std::filesystem::path& path,
                                       const OpenOptions& options);

// A JPEG inside another file, which says how to turn it. `bytes` must outlive the result.
std::unique_ptr<PixelSource> open_embedded_jpeg(std::span<const std::uint8_t> bytes,
                                                int orientation);

// HEIC and AVIF.
std::unique_ptr<PixelSource> open_heif(const std::filesystem::path& path,
                                       const OpenOptions& options);

// Null unless the file is a camera's RAW.
std::unique_ptr<PixelSource> open_camera_raw(const std::filesystem::path& path, bool is_tiff,
                                             const OpenOptions& options);

// A file, or one page of a TIFF.
struct StoredPicture {
  std::filesystem::path path;
  Format format = Format::unknown;
  std::shared_ptr<const TiffExcerpt> excerpt;  // null for the whole file
};

bool is_read_by_vips(Format format);

// What a TIFF's or PNG's tag says, which GDAL does not pass on. As stored if libvips cannot tell.
Orientation orientation_by_vips(const StoredPicture& picture);

// `known` is what another reader learnt of the file.
std::unique_ptr<PixelSource> open_with_vips(const StoredPicture& picture, MediaInfo known,
                                            const OpenOptions& options);

// What GDAL makes of a file: a raster, or else what it knows of the photo that the file is.
struct RasterOrPhoto {
  std::unique_ptr<PixelSource> raster;
  MediaInfo photo;
};

// Without another decoder for its format, a photo too comes back as a raster.
RasterOrPhoto open_with_gdal(const StoredPicture& picture, Dataset dataset,
                             const ExtractSettings& settings, const OpenOptions& options);

}  // namespace quadrat::media
