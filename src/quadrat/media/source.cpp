#include "quadrat/media/source.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "quadrat/base/files.h"
#include "quadrat/media/decoders.h"
#include "quadrat/media/gdal.h"
#include "quadrat/media/pixels.h"

namespace quadrat::media {
namespace {

using namespace std::string_view_literals;

enum class Format { unknown, jpeg, heif, png, tiff, pnm, webp, gif, jxl, bmp, jpeg2000, raw };

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  Format format;
};

// The only formats that reach a decoder; the first that fits counts. Asked about any other file,
// LibRaw would go by its length, and take 6 MiB of anything for the dump of some camera's sensor.
constexpr Signature kSignatures[] = {
    {0, "\xFF\xD8\xFF", Format::jpeg},
    {0, "\x89PNG", Format::png},
    {0, "II*\0"sv, Format::tiff},
    {0, "MM\0*"sv, Format::tiff},
    {0, "II+\0"sv, Format::tiff},
    {0, "MM\0+"sv, Format::tiff},
    {8, "WEBP", Format::webp},
    {0, "GIF8", Format::gif},
    {0, "\xFF\x0A", Format::jxl},
    {4, "JXL \r\n", Format::jxl},
    {4, "jP  \r\n", Format::jpeg2000},
    {0, "\xFF\x4F\xFF\x51", Format::jpeg2000},
    {4, "ftyphei", Format::heif},
    {4, "ftypmif", Format::heif},
    {4, "ftypavi", Format::heif},
    {4, "ftypcrx ", Format::raw},
    {0, "II", Format::raw},
    {0, "MM", Format::raw},
    {0, "FUJIFILM", Format::raw},
    {0, "\0MRM"sv, Format::raw},
    {0, "FOVb", Format::raw},
};

std::string head_of(const std::filesystem::path& path) {
  std::string head(32, '\0');
  const ssize_t length = ::read(open_for_reading(path).get(), head.data(), head.size());
  if (length < 0) throw_system_error(path);
  if (length == 0) throw Error("the file is empty");
  return head;
}

Format format_of(std::string_view head) {
  for (const auto& [offset, bytes, format] : kSignatures) {
    if (head.substr(offset).starts_with(bytes)) return format;
  }
  // Two letters are too few to go by: a BMP's header is short, and PNM's type ends with a space.
  if (head.starts_with("BM") && head.substr(15, 3) == "\0\0\0"sv) return Format::bmp;
  if (head[0] == 'P' && head[1] >= '1' && head[1] <= '6' &&
      " \t\r\n"sv.find(head[2]) != std::string_view::npos) {
    return Format::pnm;
  }
  return Format::unknown;
}

// Whether only GDAL can tell if the file is a photo. Most files are spared starting it.
bool may_be_raster(const std::filesystem::path& path, Format format, std::string_view head) {
  constexpr std::size_t kPngDepth = 24;
  switch (format) {
    case Format::tiff:
    case Format::bmp:
    case Format::jpeg2000:
      return true;
    case Format::pnm:
      return head[1] == '5';  // binary grey, as thermal cameras write
    case Format::png:
      return head[kPngDepth] == 16 || has_georeference_sidecar(path);
    case Format::jpeg:
      return has_georeference_sidecar(path);
    default:
      return false;
  }
}

std::string_view vips_name(Format format) {
  constexpr std::pair<Format, std::string_view> kNames[] = {
      {Format::png, "png"},   {Format::tiff, "tiff"}, {Format::pnm, "ppm"},
      {Format::webp, "webp"}, {Format::gif, "gif"},   {Format::jxl, "jxl"}};
  const auto* found =
      std::ranges::find(kNames, format, [](const auto& name) { return name.first; });
  return found != std::end(kNames) ? found->second : "";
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

void check_size(Size size, std::uint64_t max_pixels) {
  if (size.width <= 0 || size.height <= 0) throw Error("it has no pixels");
  if (size.area() > max_pixels || std::max(size.width, size.height) > kMaxSide) {
    throw Error(
        "{} × {} pixels is too large: the limit for this format is {} megapixels, and {} a side",
        size.width, size.height, max_pixels / 1'000'000, kMaxSide);
  }
}

bool same_shape(Size preview, Size picture) {
  const double ratio =
      (1.0 * preview.width * picture.height) / (1.0 * preview.height * picture.width);
  return std::abs(ratio - 1) < 0.02;
}

void throw_truncated() { throw Error("the file is truncated: it ends before its picture does"); }

std::unique_ptr<PixelSource> open_picture(const std::filesystem::path& path,
                                          const ExtractSettings& settings,
                                          const OpenOptions& options) {
  const std::string head = head_of(path);
  const Format format = format_of(head);
  if (format == Format::tiff || format == Format::raw) {
    if (auto raw = open_camera_raw(path, format == Format::tiff)) return raw;
  }
  if (format == Format::unknown || format == Format::raw) {
    throw NotAPicture("not a picture in a format that quadrat reads");
  }
  if (format == Format::heif) return open_heif(path, options);

  RasterOrPhoto found;
  if (may_be_raster(path, format, head)) {
    const bool has_other_decoder = format == Format::jpeg || !vips_name(format).empty();
    found = open_with_gdal(path, settings, has_other_decoder, options);
  }
  if (found.raster) return std::move(found.raster);
  if (format == Format::jpeg) return open_jpeg(path, options);
  return open_with_vips(path, vips_name(format), std::move(found.photo), options);
}

std::unique_ptr<PixelSource> source_of(Image image, MediaInfo info) {
  return std::make_unique<ImageSource>(std::move(image), std::move(info));
}

}  // namespace quadrat::media
