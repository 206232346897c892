// HEIC and AVIF through libheif itself: libvips neither decodes a grid tile by tile, which keeps a
// 200-megapixel photo out of memory, nor passes on the description of HDR colours.

#include <libheif/heif.h>
#include <libheif/heif_properties.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "worker/media/decoders.h"
#include "worker/media/exif.h"
#include "worker/media/pixels.h"
#include "worker/media/pyramid.h"

namespace quadrat::media {
namespace {

template <auto kRelease>
struct Release {
  void operator()(auto* object) const { kRelease(object); }
};
using Handle = std::unique_ptr<heif_image_handle, Release<heif_image_handle_release>>;

void check(const heif_error& error) {
  if (error.code == heif_error_Ok) return;
  if (error.code == heif_error_Memory_allocation_error &&
      error.subcode != heif_suberror_Security_limit_exceeded) {
    throw std::bad_alloc();
  }
  check_allocations();  // a codec's failures all have one code
  throw Error("damaged HEIF: {}", trim(error.message));
}

Exif exif_of(const heif_image_handle* handle) {
  heif_item_id id = 0;
  if (heif_image_handle_get_list_of_metadata_block_IDs(handle, "Exif", &id, 1) < 1) return {};
  Bytes block(heif_image_handle_get_metadata_size(handle, id));
  if (block.empty()) return {};
  check(heif_image_handle_get_metadata(handle, id, block.data()));
  return read_exif(block);
}

ColourProfile profile_of(const heif_image_handle* handle) {
  using enum ColourProfile::Transfer;
  heif_color_profile_nclx* found = nullptr;
  heif_image_handle_get_nclx_color_profile(handle, &found);
  const std::unique_ptr<heif_color_profile_nclx, Release<heif_nclx_color_profile_free>> nclx(found);
  auto transfer = srgb;
  if (nclx && nclx->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ)
    transfer = pq;
  if (nclx && nclx->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_HLG)
    transfer = hlg;
  Bytes icc(heif_image_handle_get_raw_color_profile_size(handle));
  if (!icc.empty() && transfer == srgb) {
    check(heif_image_handle_get_raw_color_profile(handle, icc.data()));
    return {icc, 3};
  }
  if (!nclx || nclx->color_primary_white_y <= 0) return {};
  return {{nclx->color_primary_red_x, nclx->color_primary_red_y, nclx->color_primary_green_x,
           nclx->color_primary_green_y, nclx->color_primary_blue_x, nclx->color_primary_blue_y,
           nclx->color_primary_white_x, nclx->color_primary_white_y},
          transfer};
}

Size size_of(const Handle& handle) {
  return {heif_image_handle_get_width(handle.get()), heif_image_handle_get_height(handle.get())};
}

// How to turn the tiles of a grid; none if it is also mirrored or cropped. libheif can turn tiles
// too, but version 1.19 then misplaces them.
std::optional<Orientation> plain_rotation(const heif_context* context, heif_item_id item) {
  std::array<heif_property_id, 2> ids{};
  const int count = heif_item_get_transformation_properties(context, item, ids.data(), ids.size());
  if (count == 0) return Orientation();
  if (count > 1 || heif_item_get_property_type(context, item, ids[0]) !=
                       heif_item_property_type_transform_rotation) {
    return std::nullopt;
  }
  const int quarter_turns =
      heif_item_get_property_transform_rotation_ccw(context, item, ids[0]) / 90;
  return Orientation(std::array{1, 8, 3, 6}[quarter_turns & 3]);
}

// Whether the container says which way is up. A writer that does so repeats it in EXIF.
bool has_orientation(const heif_context* context, heif_item_id item) {
  std::array<heif_property_id, 3> ids{};  // at most a crop, a rotation and a mirror
  const int count = heif_item_get_transformation_properties(context, item, ids.data(), ids.size());
  return std::ranges::any_of(std::span(ids).first(count), [&](heif_property_id id) {
    return heif_item_get_property_type(context, item, id) != heif_item_property_type_transform_crop;
  });
}

// The picture or its thumbnail, turned as the container says.
class Layer {
 public:
  Layer(const heif_context* context, Handle handle) : handle_(std::move(handle)) {
    check(heif_image_handle_get_image_tiling(handle_.get(), 0, &tiling_));
    if (tiling_.num_columns * tiling_.num_rows > 1 && tile().area() > 0) {
      turn_ = plain_rotation(context, heif_image_handle_get_item_id(handle_.get()));
    }
    options_->ignore_transformations = is_grid() ? 1 : 0;
  }

  bool is_grid() const { return turn_.has_value(); }
  Size block() const {
    return is_grid() ? turn_->upright(tile()) : Size{size_of(handle_).width, 1};
  }

  Image decode(const Region& upright) {
    if (!is_grid()) {
      if (whole_.rgb.empty()) whole_ = decode_tile(0, 0);
      return crop(whole_, upright);
    }
    const Region region = turn_->stored(upright, turn_->upright(size_of(handle_)));
    const auto [width, height] = tile();
    const int bottom =
        std::min<int>(tiling_.num_rows, (region.y + region.height + height - 1) / height);
    const int right =
        std::min<int>(tiling_.num_columns, (region.x + region.width + width - 1) / width);
    Image image = blank_image(region.size());
    for (int row = region.y / height; row < bottom; ++row) {
      for (int column = region.x / width; column < right; ++column) {
        paste(decode_tile(column, row), column * width - region.x, row * height - region.y, image);
      }
    }
    return turn_->upright(std::move(image));
  }

 private:
  Size tile() const {
    return {static_cast<int>(tiling_.tile_width), static_cast<int>(tiling_.tile_height)};
  }

  Image decode_tile(int column, int row) const {
    const bool has_alpha = heif_image_handle_has_alpha_channel(handle_.get()) != 0;
    const heif_chroma layout =
        has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
    heif_image* decoded = nullptr;
    check(is_grid()
              ? heif_image_handle_decode_image_tile(handle_.get(), &decoded, heif_colorspace_RGB,
                                                    layout, options_.get(), column, row)
              : heif_decode_image(handle_.get(), &decoded, heif_colorspace_RGB, layout,
                                  options_.get()));
    const std::unique_ptr<heif_image, Release<heif_image_release>> owner(decoded);
    const Size size{heif_image_get_width(decoded, heif_channel_interleaved),
                    heif_image_get_height(decoded, heif_channel_interleaved)};
    int stride = 0;
    const std::uint8_t* rows =
        heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
    if (rows == nullptr) throw Error("damaged HEIF: it has no pixels");
    // A pixel may be lost where an odd size is cropped.
    const Size claimed = is_grid() ? tile() : size_of(handle_);
    if (size.width + 1 < claimed.width || size.height + 1 < claimed.height) {
      throw Error("damaged HEIF: it holds {} × {} pixels of the {} × {} that it claims", size.width,
                  size.height, claimed.width, claimed.height);
    }
    if (has_alpha) {
      return flatten(rows, size, stride,
                     heif_image_handle_is_premultiplied_alpha(handle_.get()) != 0);
    }
    Image image{size};
    image.rgb.reserve(size.area() * 3);
    for (int y = 0; y < size.height; ++y, rows += stride) {
      image.rgb.insert(image.rgb.end(), rows, rows + 3 * size.width);
    }
    return image;
  }

  Handle handle_;
  heif_image_tiling tiling_{};
  std::optional<Orientation> turn_;  // set if it is decoded tile by tile
  std::unique_ptr<heif_decoding_options, Release<heif_decoding_options_free>> options_{
      heif_decoding_options_alloc()};
  Image whole_;
};

class Heif final : public Photo {
 public:
  Heif(const std::filesystem::path& path, const OpenOptions& options)
      : Photo(options), file_(path) {
    // libheif would decode a grid on four threads; 0 means on this one.
    heif_context_set_max_decoding_threads(context_.get(),
                                          options.threads > 1 ? options.threads : 0);
    check(heif_context_read_from_memory_without_copy(context_.get(), file_.bytes().data(),
                                                     file_.bytes().size(), nullptr));
    heif_image_handle* primary = nullptr;
    check(heif_context_get_primary_image_handle(context_.get(), &primary));
    Handle picture(primary);
    const Size stored = size_of(picture);
    const Exif exif = exif_of(primary);
    if (!has_orientation(context_.get(), heif_image_handle_get_item_id(primary))) {
      orientation_ = Orientation(exif.orientation);
    }
    add_level(std::move(picture));
    info_ = {.size = levels_[0].size,
             .taken = exif.taken,
             .footprint = exif.position,
             .live_photo_id = exif.live_photo_id};
    profile_ = profile_of(primary);

    heif_item_id id = 0;
    heif_image_handle* found = nullptr;
    if (heif_image_handle_get_list_of_thumbnail_IDs(primary, &id, 1) == 1 &&
        heif_image_handle_get_thumbnail(primary, id, &found).code == heif_error_Ok) {
      Handle thumbnail(found);
      // A thumbnail in 8 bits of a deeper picture has other colours.
      const bool same_depth = heif_image_handle_get_luma_bits_per_pixel(found) ==
                              heif_image_handle_get_luma_bits_per_pixel(primary);
      if (same_depth && same_shape(size_of(thumbnail), stored)) add_level(std::move(thumbnail));
    }
  }

  Orientation turn_since_format_1() const override { return orientation_; }

 protected:
  Image decode(std::size_t level, const Region& upright) override {
    const Region region = orientation_.stored(upright, orientation_.upright(levels_[level].size));
    return orientation_.upright(layers_[level].decode(region));
  }

 private:
  void add_level(Handle handle) {
    const Size size = size_of(handle);
    const Layer& layer = layers_.emplace_back(context_.get(), std::move(handle));
    check_size(size, layer.is_grid() ? kReadInRows : kHeldWhole, file_.bytes().size());
    check_size(layer.block(), kHeldWhole, file_.bytes().size());
    levels_.push_back({orientation_.upright(size), orientation_.upright(layer.block())});
  }

  MappedFile file_;
  std::unique_ptr<heif_context, Release<heif_context_free>> context_{heif_context_alloc()};
  std::vector<Layer> layers_;
};

}  // namespace

std::unique_ptr<PixelSource> open_heif(const std::filesystem::path& path,
                                       const OpenOptions& options) {
  static const heif_error started = heif_init(nullptr);
  check(started);
  return std::make_unique<Heif>(path, options);
}

}  // namespace quadrat::media
