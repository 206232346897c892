// JPEG through libjpeg-turbo, reduced in the DCT domain while decoding: the T1 of Guldogan et al.

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <string>

// clang-format off: jerror.h depends on the features that jpeglib.h declares
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "base/files.h"
#include "worker/media/decoders.h"
#include "worker/media/exif.h"
#include "worker/media/jpeg_means.h"
#include "worker/media/pixels.h"
#include "worker/media/pyramid.h"

namespace quadrat::media {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kIccMarker = JPEG_APP0 + 2;
constexpr int kMaxScans = 500;  // real files have ten or so; each costs a pass over the picture

// One pass of libjpeg over a file, with its errors as exceptions.
class Decompressor {
 public:
  // Delegating makes the destructor run if this throws, as it does for no bytes.
  explicit Decompressor(std::span<const std::uint8_t> bytes) : Decompressor() {
    state.err = jpeg_std_error(&errors_);
    state.client_data = this;
    errors_.error_exit = [](j_common_ptr state) { self(state).fail(); };
    errors_.emit_message = [](j_common_ptr state, int level) {
      if (level < 0) self(state).warn();
    };
    progress_.progress_monitor = [](j_common_ptr state) {
      if (self(state).state.input_scan_number > kMaxScans)
        ERREXIT1(state, JERR_BAD_PROG_SCRIPT, kMaxScans);
    };
    call([&] {
      jpeg_create_decompress(&state);
      state.progress = &progress_;
      jpeg_mem_src(&state, bytes.data(), bytes.size());
    });
  }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  ~Decompressor() { jpeg_destroy_decompress(&state); }

  // libjpeg leaves `work` by a long jump, so it must own nothing that has a destructor.
  template <class Work>
  void call(const Work& work) {
    if (setjmp(escape_) != 0) {  // NOLINT(modernize-avoid-setjmp-longjmp)
      if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
      if (ran_out) throw_truncated();
      throw Error("damaged JPEG: {}", message());
    }
    work();
  }

  jpeg_decompress_struct state{};
  JDIMENSION left = 0;   // the first column that is decoded
  bool ran_out = false;  // the file ended before its end marker
  std::string damage;    // the first fault that decoding got past

 private:
  Decompressor() = default;

  static Decompressor& self(j_common_ptr state) {
    return *static_cast<Decompressor*>(state->client_data);
  }

  [[noreturn]] void fail() { std::longjmp(escape_, 1); }  // NOLINT(modernize-avoid-setjmp-longjmp)

  void warn() {
    const int code = errors_.msg_code;
    if (code == JWRN_JPEG_EOF) ran_out = true;
    // libjpeg would go on, and fill the rest with grey.
    const bool lost_data = code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC;
    if (lost_data && (ran_out || state.restart_interval == 0 || state.unread_marker == JPEG_EOI))
      fail();
    if ((lost_data || code == JWRN_HUFF_BAD_CODE) && damage.empty()) damage = message();
  }

  std::string message() {
    std::array<char, JMSG_LENGTH_MAX> text{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&state), text.data());
    return text.data();
  }

  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf escape_{};
};

Exif exif_of(const jpeg_decompress_struct& state) {
  for (const auto* marker = state.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (marker->marker == kExifMarker && data.starts_with("Exif")) {
      return read_exif({marker->data, marker->data_length});
    }
  }
  return {};
}

ColourProfile profile_of(Decompressor& jpeg) {
  JOCTET* icc = nullptr;
  unsigned length = 0;
  jpeg.call([&] { jpeg_read_icc_profile(&jpeg.state, &icc, &length); });
  const std::unique_ptr<JOCTET, decltype(&std::free)> owner(icc, std::free);
  return {{icc, length},
          jpeg.state.num_components == 2 ? 3 : std::min(jpeg.state.num_components, 4)};
}

// Whether every scan of a progressive file was read: each coefficient is known to its last bit.
bool has_all_scans(const jpeg_decompress_struct& state) {
  if (state.coef_bits == nullptr) return true;
  return std::all_of(state.coef_bits, state.coef_bits + state.num_components,
                     [](const auto& bits) { return std::ranges::count(bits, 0) == DCTSIZE2; });
}

// The last rows can be decoded without a look at what follows them.
void check_end(Decompressor& jpeg) {
  jpeg_decompress_struct& state = jpeg.state;
  if (state.output_scanline == state.output_height && state.unread_marker == 0 &&
      !jpeg_input_complete(&state)) {
    const std::string_view rest(reinterpret_cast<const char*>(state.src->next_input_byte),
                                state.src->bytes_in_buffer);
    jpeg.ran_out = rest.find("\xFF\xD9") == std::string_view::npos;
    // A copy that was cut off may be filled up with zeros, which decode without an error.
    if (jpeg.ran_out && rest.size() > 2) throw_truncated();
  }
  if (jpeg.ran_out && !has_all_scans(state)) throw_truncated();
}

class Jpeg final : public Photo {
 public:
  Jpeg(std::unique_ptr<MappedFile> file, std::span<const std::uint8_t> bytes,
       std::optional<int> orientation, const OpenOptions& options)
      : Photo(options), file_(std::move(file)), bytes_(bytes) {
    Decompressor jpeg(bytes_);
    jpeg.call([&] {
      jpeg_save_markers(&jpeg.state, kExifMarker, 0xFFFF);
      jpeg_save_markers(&jpeg.state, kIccMarker, 0xFFFF);
      jpeg_read_header(&jpeg.state, TRUE);
    });
    const Size stored{static_cast<int>(jpeg.state.image_width),
                      static_cast<int>(jpeg.state.image_height)};
    check_size(stored, jpeg_has_multiple_scans(&jpeg.state) ? kHeldWhole : kReadInRows,
               bytes.size());
    const Exif exif = exif_of(jpeg.state);
    orientation_ = Orientation(orientation.value_or(exif.orientation));
    info_ = {.size = orientation_.upright(stored),
             .taken = exif.taken,
             .footprint = exif.position,
             .live_photo_id = exif.live_photo_id};
    profile_ = profile_of(jpeg);
    for (const int scale : {1, 2, 4, 8}) {
      const Size size{(stored.width + scale - 1) / scale, (stored.height + scale - 1) / scale};
      levels_.push_back({orientation_.upright(size), orientation_.upright(Size{size.width, 1})});
    }
  }

 protected:
  Image decode(std::size_t level, const Region& upright) override {
    const Size size = orientation_.upright(levels_[level].size);
    const Region region = orientation_.stored(upright, size);
    const int scale = 1 << level;
    std::unique_ptr<Decompressor> jpeg = std::move(paused_);
    const bool has_whole_rows = region.width == size.width;
    if (!jpeg || !has_whole_rows || std::cmp_not_equal(jpeg->state.scale_denom, scale) ||
        std::cmp_less(region.y, jpeg->state.output_scanline)) {
      jpeg = std::make_unique<Decompressor>(bytes_);
      jpeg->call([&] { jpeg_read_header(&jpeg->state, TRUE); });
      if (scale == DCTSIZE && region.size() == size) {
        if (auto means = decode_block_means(jpeg->state)) {
          return orientation_.upright(std::move(*means));
        }
      }
      start(*jpeg, scale, region);
    }
    Image image = decode_rows(*jpeg, region);
    check_end(*jpeg);
    if (info_.warnings.empty()) {
      if (jpeg->ran_out) info_.warnings.emplace_back("the JPEG lacks its end marker");
      if (!jpeg->damage.empty()) info_.warnings.push_back(jpeg->damage);
    }
    if (has_whole_rows && region.y + region.height < size.height) paused_ = std::move(jpeg);
    return orientation_.upright(std::move(image));
  }

 private:
  static void start(Decompressor& jpeg, int scale, const Region& region) {
    jpeg_decompress_struct& state = jpeg.state;
    // Colour is interpolated from neighbours, so a margin keeps a crop equal to the whole.
    constexpr int kMargin = 16;
    jpeg.left = std::max(0, region.x - kMargin);
    jpeg.call([&] {
      state.scale_denom = scale;
      state.out_color_space = state.num_components == 4 ? JCS_CMYK : JCS_RGB;
      jpeg_start_decompress(&state);
      JDIMENSION width =
          std::min<JDIMENSION>(state.output_width, region.x + region.width + kMargin) - jpeg.left;
      jpeg_crop_scanline(&state, &jpeg.left, &width);
    });
  }

  Image decode_rows(Decompressor& jpeg, const Region& region) const {
    jpeg_decompress_struct& state = jpeg.state;
    Image image{region.size(), Bytes(region.size().area() * 3)};
    // At an odd address, or libjpeg-turbo writes past the cache the row that is read next.
    Bytes buffer(1 + static_cast<std::size_t>(state.output_width) * state.output_components);
    const std::span row = std::span(buffer).subspan(1);
    const std::uint8_t* wanted = &row[(region.x - jpeg.left) * state.output_components];
    jpeg.call([&] {
      jpeg_skip_scanlines(&state, region.y - state.output_scanline);
      for (std::size_t y = 0; std::cmp_less(y, region.height); ++y) {
        JSAMPROW rows = row.data();
        jpeg_read_scanlines(&state, &rows, 1);
        std::uint8_t* out = &image.rgb[y * region.width * 3];
        if (state.out_color_space == JCS_RGB) {
          std::copy_n(wanted, region.width * 3, out);
          continue;
        }
        if (state.saw_Adobe_marker) std::ranges::transform(row, row.begin(), std::bit_not());
        profile_.from_cmyk(wanted, region.width, out);
      }
    });
    return image;
  }

  std::unique_ptr<MappedFile> file_;  // null if another owns the bytes
  std::span<const std::uint8_t> bytes_;
  std::unique_ptr<Decompressor> paused_;  // after some whole rows, to go on with the next
};

}  // namespace

std::unique_ptr<PixelSource> open_jpeg(const std::filesystem::path& path,
                                       const OpenOptions& options) {
  auto file = std::make_unique<MappedFile>(path);
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(file->bytes().data()),
                        file->bytes().size());
  return std::make_unique<Jpeg>(std::move(file), bytes, std::nullopt, options);
}

Image decode_jpeg(const Bytes& bytes) {
  Jpeg jpeg(nullptr, bytes, std::nullopt, {});
  return jpeg.read(jpeg.whole(), jpeg.info().size);
}

std::unique_ptr<PixelSource> open_embedded_jpeg(std::span<const std::uint8_t> bytes,
                                                int orientation) {
  return std::make_unique<Jpeg>(nullptr, bytes, orientation, OpenOptions{});
}

}  // namespace quadrat::media
