// PNG, WebP, GIF, TIFF, JPEG XL and PNM through libvips, read from the top down.

#include <algorithm>
#include <limits>
#include <optional>

#include "base/files.h"
#include "worker/media/containers.h"
#include "worker/media/decoders.h"
#include "worker/media/exif.h"
#include "worker/media/pixels.h"
#include "worker/media/pyramid.h"
#include "worker/media/vips.h"

namespace quadrat::media {
namespace {

using vips::VImage;

constexpr int kStripRows = 16;

// Empty for a format that is left to other decoders.
std::string_view vips_name(Format format) {
  constexpr std::pair<Format, std::string_view> kNames[] = {
      {Format::png, "png"},   {Format::tiff, "tiff"}, {Format::pnm, "ppm"},
      {Format::webp, "webp"}, {Format::gif, "gif"},   {Format::jxl, "jxl"}};
  const auto* found =
      std::ranges::find(kNames, format, [](const auto& name) { return name.first; });
  return found != std::end(kNames) ? found->second : "";
}

// Reads only the header, until pixels are asked for.
VImage load_from(const Descriptor& file, Format format, const TiffExcerpt* excerpt) {
  VImage image;
  const auto source = excerpt != nullptr ? vips::VSource::new_from_memory(excerpt->bytes().data(),
                                                                          excerpt->bytes().size())
                                         : vips::VSource::new_from_descriptor(file.get());
  vips_source_rewind(source.get_source());
  vips::VOption* options = VImage::option()
                               ->set("source", source)
                               ->set("access", VIPS_ACCESS_SEQUENTIAL)
                               ->set("fail_on", VIPS_FAIL_ON_ERROR)
                               ->set("out", &image);
  // Or libvips refuses a strip, or Photoshop's layers, of 50 MB. open_dataset has limited these.
  if (format == Format::tiff) options->set("unlimited", true);
  VImage::call(fmt::format("{}load_source", vips_name(format)).c_str(), options);
  return image;
}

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
  VipsPhoto(const StoredPicture& picture, MediaInfo known, const OpenOptions& options)
      : Photo(options),
        file_(open_for_reading(picture.path)),
        format_(picture.format),
        excerpt_(picture.excerpt) {
    info_ = std::move(known);
    try {
      read_header(picture.path);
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
      Image image = blank_image(region.size());
      for (const Region& strip : cut_into_windows(region, {stored_.width, kStripRows}, 0)) {
        paste(pixels_of(strip), 0, strip.y - region.y, image);
      }
      next_row_ = region.y + region.height;
      return orientation_.upright(std::move(image));
    } catch (const vips::VError& error) {
      fail(error);
    }
  }

 private:
  void load() {
    rows_.reset();
    image_ = VImage();
    image_ = load_from(file_, format_, excerpt_.get());
  }

  void read_header(const std::filesystem::path& path) {
    load();
    stored_ = {image_.width(), image_.height()};
    const bool streams = (format_ == Format::png && image_.get_typeof("interlaced") == 0) ||
                         format_ == Format::tiff || format_ == Format::pnm;
    check_size(stored_, streams ? kReadInRows : kHeldWhole, std::filesystem::file_size(path));
    if (format_ == Format::pnm)
      check_plain_pnm(MappedFile(file_, path), stored_.area() * image_.bands());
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

  // Through a region that stays open: after a finished write, libvips cannot go on reading.
  Image pixels_of(const Region& strip) {
    if (!rows_) rows_.emplace(to_8_bits(image_).region());
    rows_->prepare(strip.x, strip.y, strip.width, strip.height);
    const std::uint8_t* row = rows_->addr(strip.x, strip.y);
    const bool has_four = rows_->get_region()->im->Bands == 4;
    if (has_four && !is_cmyk(image_)) return flatten(row, strip.size(), rows_->stride());
    Image image = blank_image(strip.size());
    for (int y = 0; y < strip.height; ++y, row += rows_->stride()) {
      std::uint8_t* out = &image.rgb[static_cast<std::size_t>(y) * strip.width * 3];
      if (has_four) {
        profile_.from_cmyk(row, strip.width, out);
      } else {
        std::copy_n(row, strip.width * 3, out);
      }
    }
    return image;
  }

  [[noreturn]] static void fail(const vips::VError& error) {
    throw Error("damaged or cut short: {}", cause_of(error));
  }

  Descriptor file_;
  Format format_;
  std::shared_ptr<const TiffExcerpt> excerpt_;
  VImage image_;
  std::optional<vips::VRegion> rows_;
  Size stored_;
  int next_row_ = 0;  // rows above it can only be had by loading again
};

}  // namespace

bool is_read_by_vips(Format format) { return !vips_name(format).empty(); }

Orientation orientation_by_vips(const StoredPicture& picture) {
  const auto& [path, format, excerpt] = picture;
  if (format != Format::tiff && format != Format::png) return {};
  start_vips();
  const Descriptor file = open_for_reading(path);
  try {
    return Orientation(
        vips_image_get_orientation(load_from(file, format, excerpt.get()).get_image()));
  } catch (const vips::VError&) {
    check_allocations();
    vips_error_clear();
    return {};  // GDAL reads kinds of samples that libvips does not
  }
}

std::unique_ptr<PixelSource> open_with_vips(const StoredPicture& picture, MediaInfo known,
                                            const OpenOptions& options) {
  start_vips();
  return std::make_unique<VipsPhoto>(picture, std::move(known), options);
}

}  // namespace quadrat::media
