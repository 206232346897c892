#include "worker/media/source.h"

#include <algorithm>
#include <cerrno>
#include <cmath>

#include "worker/media/decoders.h"
#include "worker/media/format.h"
#include "worker/media/georeference.h"
#include "worker/media/pages.h"
#include "worker/media/pixels.h"

namespace quadrat::media {
namespace {

// Whether only GDAL can tell if the file is a photo. Most files are spared starting it.
bool may_be_raster(const std::filesystem::path& path, const Identified& file) {
  if (file.may_hold_measurements || file.format == Format::bmp) return true;
  return (file.format == Format::png || file.format == Format::jpeg) &&
         has_georeference_sidecar(path);
}

class ImageSource final : public PixelSource {
 public:
  ImageSource(Image image, MediaInfo info) : image_(std::move(image)), info_(std::move(info)) {
    info_.size = image_.size;
  }

  const MediaInfo& info() const override { return info_; }

  Image read(Region region, Size out) override {
    if (region == whole()) return resize(image_, out);
    Image part = crop(image_, region);
    return part.size == out ? std::move(part) : resize(part, out);
  }

 private:
  Image image_;
  MediaInfo info_;
};

}  // namespace

void PixelSource::scan(int unit, int threads, const UseWindow& use) {
  const auto windows = cut_into_windows(whole(), round_up({info().size.width, 1}, unit));
  for_each_window(
      windows, threads, [&](const Region& window) { return read(window, window.size()); }, use);
}

bool same_shape(Size preview, Size picture) {
  const double ratio =
      (1.0 * preview.width * picture.height) / (1.0 * preview.height * picture.width);
  return std::abs(ratio - 1) < 0.02;
}

std::unique_ptr<PixelSource> open_picture(const std::filesystem::path& path,
                                          const ExtractSettings& settings,
                                          const OpenOptions& options) {
  errno = 0;  // or check_allocations would blame this file for an earlier one
  const Identified file = identify(path);
  const Format format = file.format;
  if (format == Format::tiff || format == Format::raw) {
    if (auto raw = open_camera_raw(path, format == Format::tiff, options)) {
      check_page(options.page, 1);
      return raw;
    }
  }
  if (format == Format::unknown || format == Format::raw) {
    throw NotAPicture("not a picture in a format that quadrat reads");
  }
  if (format == Format::tiff) return TiffPages(path).open_listed(options.page, settings, options);
  check_page(options.page, 1);
  if (format == Format::heif) return open_heif(path, options);

  RasterOrPhoto found;
  if (may_be_raster(path, file)) {
    found = open_with_gdal({path, format}, open_dataset(path, options.threads), settings, options);
  }
  if (found.raster) return std::move(found.raster);
  if (format == Format::jpeg) return open_jpeg(path, options);
  return open_with_vips({path, format}, std::move(found.photo), options);
}

std::unique_ptr<PixelSource> source_of(Image image, MediaInfo info) {
  return std::make_unique<ImageSource>(std::move(image), std::move(info));
}

}  // namespace quadrat::media
