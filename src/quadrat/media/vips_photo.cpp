// PNG, WebP, GIF, TIFF, JPEG XL and PNM through libvips, read from the top down.

#include "quadrat/base/files.h"
#include "quadrat/media/decoders.h"
#include "quadrat/media/exif.h"
#include "quadrat/media/pixels.h"
#include "quadrat/media/pyramid.h"
#include "quadrat/media/vips.h"

namespace quadrat::media {
namespace {

using vips::VImage;

std::span<const std::uint8_t> blob(const VImage& image, const char* name) {
  if (image.get_typeof(name) == 0) return {};
  std::size_t length = 0;
  const void* data = image.get_blob(name, &length);
  return {static_cast<const std::uint8_t*>(data), length};
}

bool is_cmyk(const VImage& image) { return image.interpretation() == VIPS_INTERPRETATION_CMYK; }

// How many channels the file's ICC profile must describe; 0 where libvips converts the colours.
int device_channels(const VImage& image) {
  if (image.format() != VIPS_FORMAT_UCHAR && image.format() != VIPS_FORMAT_USHORT) return 0;
  if (image.coding() != VIPS_CODING_NONE) return 0;
  if (is_cmyk(image)) return 4;
  return image.bands() < 3 ? 1 : 3;
}

// Four inks, or red, green, blue and perhaps alpha; 8 bits each.
VImage to_8_bits(VImage image) {
  if (is_cmyk(image)) {
    return image.extract_band(0, VImage::option()->set("n", 4))
        .cast(VIPS_FORMAT_UCHAR, VImage::option()->set("shift", true));
  }
  if (image.interpretation() != VIPS_INTERPRETATION_sRGB)
    image = image.colourspace(VIPS_INTERPRETATION_sRGB);
  if (image.bands() > 4) image = image.extract_band(0, VImage::option()->set("n", 4));
  return image.format() == VIPS_FORMAT_UCHAR ? image : image.cast(VIPS_FORMAT_UCHAR);
}

class VipsPhoto final : public Photo {
 public:
  VipsPhoto(const std::filesystem::path& path, std::string_view format, MediaInfo known,
            const OpenOptions& options)
      : Photo(options), file_(open_for_reading(path)), format_(format) {
    info_ = std::move(known);
    try {
      read_header();
    } catch (const vips::VError& error) {
      fail(error);
    }
  }

 protected:
  Image decode(std::size_t /*level*/, const Region& upright) override {
    const Region region = orientation_.stored(upright, stored_);
    try {
      if (region.y < next_row_) load();
      next_row_ = std::numeric_limits<int>::max();  // a failed read cannot be resumed
      Image image = pixels_of(image_.crop(region.x, region.y, region.width, region.height));
      next_row_ = region.y + region.height;
      return orientation_.upright(std::move(image));
    } catch (const vips::VError& error) {
      fail(error);
    }
  }

 private:
  void load() {
    image_ = VImage();
    const auto source = vips::VSource::new_from_descriptor(file_.get());
    vips_source_rewind(source.get_source());
    VImage::call((format_ + "load_source").c_str(), VImage::option()
                                                        ->set("source", source)
                                                        ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                                        ->set("fail_on", VIPS_FAIL_ON_ERROR)
                                                        ->set("out", &image_));
  }

  void read_header() {
    load();
    stored_ = {image_.width(), image_.height()};
    const bool streams = (format_ == "png" && image_.get_typeof("interlaced") == 0) ||
                         format_ == "tiff" || format_ == "ppm";
    check_size(stored_, streams ? kMaxStreamedPixels : kMaxWholePixels);
    orientation_ = Orientation(vips_image_get_orientation(image_.get_image()));
    info_.size = orientation_.upright(stored_);
    const Exif exif = read_exif(blob(image_, VIPS_META_EXIF_NAME));
    if (exif.taken) info_.taken = exif.taken;
    if (exif.position) info_.footprint = exif.position;
    if (const int channels = device_channels(image_); channels != 0) {
      profile_ = ColourProfile(blob(image_, VIPS_META_ICC_NAME), channels);
    }
    levels_ = {{info_.size, orientation_.upright(Size{stored_.width, 1})}};
  }

  Image pixels_of(const VImage& window) const {
    if (!is_cmyk(window)) return from_vips(to_8_bits(window));
    const VImage inks = to_8_bits(window).copy_memory();
    Image image = blank_image({inks.width(), inks.height()});
    profile_.from_cmyk(static_cast<const std::uint8_t*>(inks.data()), image.size.area(),
                       image.rgb.data());
    return image;
  }

  [[noreturn]] static void fail(const vips::VError& error) {
    throw Error("damaged or cut short: {}", cause_of(error));
  }

  Descriptor file_;
  std::string format_;
  VImage image_;
  Size stored_;
  Orientation orientation_;
  int next_row_ = 0;  // rows above it can only be had by loading again
};

}  // namespace

std::unique_ptr<PixelSource> open_with_vips(const std::filesystem::path& path,
                                            std::string_view format, MediaInfo known,
                                            const OpenOptions& options) {
  start_vips();
  return std::make_unique<VipsPhoto>(path, format, std::move(known), options);
}

}  // namespace quadrat::media
