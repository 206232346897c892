// Camera RAW through LibRaw itself, so that the camera's own preview serves wherever it is large
// enough: it takes a hundredth of the time of developing, and looks like the camera's JPEG.

#include <dlfcn.h>
#include <libraw/libraw.h>

#include <array>
#include <cmath>

#include "base/dates.h"
#include "base/files.h"
#include "base/text.h"
#include "worker/media/decoders.h"
#include "worker/media/exif.h"
#include "worker/media/gdal.h"

namespace quadrat::media {
namespace {

bool succeeds(int status) {
  if (status == LIBRAW_UNSUFFICIENT_MEMORY) throw std::bad_alloc();
  return status == LIBRAW_SUCCESS;
}

void check(int status) {
  if (status == LIBRAW_IO_ERROR) throw_truncated();
  if (!succeeds(status)) throw Error("unreadable RAW: {}", libraw_strerror(status));
}

std::optional<Footprint> position_of(const libraw_gps_info_t& gps) {
  const auto angle = [](const float* parts, char hemisphere) {
    return GpsAngle{{parts[0], parts[1], parts[2]}, hemisphere};
  };
  return gps_position(angle(gps.longitude, gps.longref), angle(gps.latitude, gps.latref));
}

// Some builds of LibRaw use OpenMP, which takes every core unless it is told otherwise.
void limit_threads(int threads) {
  if (void* set = dlsym(RTLD_DEFAULT, "omp_set_num_threads")) {
    reinterpret_cast<void (*)(int)>(set)(threads);
  }
}

// The first picture in a RAW that is named .tif is its thumbnail.
bool is_first_picture(Size sensor, const std::filesystem::path& tiff) {
  try {
    return size_of(open_dataset(tiff).get()) == sensor;
  } catch (const Error&) {
    return false;
  }
}

class CameraRaw final : public PixelSource {
 public:
  explicit CameraRaw(const std::filesystem::path& path) : file_(path) {
    raw_.set_dataerror_handler([](void*, const char*, INT64) {}, nullptr);
  }

  bool open() { return succeeds(raw_.open_buffer(file_.bytes().data(), file_.bytes().size())); }

  // LibRaw also takes for its own the frames of thermal and multispectral cameras, and any grey
  // picture that has kept a camera's name.
  bool is_plain_tiff(const std::filesystem::path& path) const {
    const libraw_data_t& data = raw_.imgdata;
    if (data.idata.dng_version != 0) return false;
    return data.color.cam_xyz[0][0] == 0 ||
           is_first_picture({data.sizes.raw_width, data.sizes.raw_height}, path);
  }

  void read_header() {
    const auto& layout = raw_.get_internal_data_pointer()->unpacker_data;
    if (std::cmp_greater(layout.data_offset + layout.data_size, file_.bytes().size()))
      throw_truncated();
    const libraw_data_t& data = raw_.imgdata;
    if (data.other.timestamp > 0) info_.taken = local_date(data.other.timestamp);
    info_.footprint = position_of(data.other.parsed_gps);
    const int flip = data.sizes.flip & 7;
    check(raw_.adjust_sizes_info_only());
    info_.size = {data.sizes.iwidth, data.sizes.iheight};
    check_size(info_.size, kHeldWhole, file_.bytes().size());
    open_preview(std::array{1, 2, 4, 3, 5, 8, 6, 7}[flip]);
  }

  const MediaInfo& info() const override { return info_; }

  Image read(Region region, Size out) override {
    const double scale = 1.0 * out.width / region.width;
    if (preview_ && scale < 1 && scale * info_.size.width <= preview_->info().size.width + 1) {
      return read_scaled(*preview_, region, out);
    }
    if (!developed_) developed_ = source_of(develop());
    return read_scaled(*developed_, region, out);
  }

 private:
  void open_preview(int orientation) {
    const libraw_thumbnail_t& found = raw_.imgdata.thumbnail;
    if (!succeeds(raw_.unpack_thumb()) || found.tformat != LIBRAW_THUMBNAIL_JPEG) return;
    preview_bytes_.assign(found.thumb, found.thumb + found.tlength);
    // Most previews are stored like the sensor's data, but some are already upright.
    for (const int turn : {orientation, 1}) {
      try {
        preview_ = open_embedded_jpeg(preview_bytes_, turn);
      } catch (const Error&) {
        break;  // the sensor's data may still be sound
      }
      if (same_shape(preview_->info().size, info_.size)) return;
    }
    preview_.reset();
  }

  Image develop() {
    if (!open()) throw Error("the RAW changed while it was read");
    raw_.imgdata.params.use_camera_wb = 1;
    raw_.imgdata.params.user_qual = 2;  // patterned pixel grouping: several times faster than AHD
    raw_.imgdata.params.gamm[0] = 1 / 2.4;  // sRGB's curve
    raw_.imgdata.params.gamm[1] = 12.92;
    check(raw_.unpack());
    check(raw_.dcraw_process());
    Size size;
    int channels = 0;
    int bits = 0;
    raw_.get_mem_image_format(&size.width, &size.height, &channels, &bits);
    Image image{size, Bytes(size.area() * std::max(channels, 3))};
    check(raw_.copy_mem_image(image.rgb.data(), size.width * channels, 0));
    raw_.recycle();
    for (std::size_t i = image.rgb.size(); channels == 1 && i-- > 0;)
      image.rgb[i] = image.rgb[i / 3];
    return image;
  }

  Image read_scaled(PixelSource& source, const Region& region, Size out) const {
    const double across = 1.0 * source.info().size.width / info_.size.width;
    const double down = 1.0 * source.info().size.height / info_.size.height;
    const auto length = [](double value) {
      return std::max(1, static_cast<int>(std::lround(value)));
    };
    const Region scaled{static_cast<int>(region.x * across), static_cast<int>(region.y * down),
                        length(region.width * across), length(region.height * down)};
    return source.read(intersection(scaled, source.whole()), out);
  }

  MappedFile file_;
  LibRaw raw_;
  MediaInfo info_;
  Bytes preview_bytes_;
  std::unique_ptr<PixelSource> preview_;
  std::unique_ptr<PixelSource> developed_;
};

}  // namespace

std::unique_ptr<PixelSource> open_camera_raw(const std::filesystem::path& path, bool is_tiff,
                                             const OpenOptions& options) {
  auto raw = std::make_unique<CameraRaw>(path);
  if (!raw->open()) return nullptr;
  const bool named_tiff = fold_case(path.extension().string()).starts_with(".tif");
  if (is_tiff && named_tiff && raw->is_plain_tiff(path)) return nullptr;
  limit_threads(options.threads);
  raw->read_header();
  return raw;
}

}  // namespace quadrat::media
