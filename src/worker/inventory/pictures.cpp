#include <libheif/heif.h>

#include <memory>

#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
#include "worker/inventory/inventory.h"
#include "worker/inventory/tags.h"
#include "worker/media/decoders.h"
#include "worker/media/format.h"
#include "worker/media/gdal.h"
#include "worker/media/vips.h"

namespace quadrat::inventory {
namespace {

namespace fs = std::filesystem;
using copies::Holdings;
using copies::Merit;
using media::Format;

std::string_view text_of(const MappedFile& file) {
  return {reinterpret_cast<const char*>(file.bytes().data()), file.bytes().size()};
}

void add_depth(int bits, Holdings& holdings) {
  if (bits > 8) holdings.amounts[Merit::depth] = bits;
}

void add_heif_metadata(const heif_image_handle* handle, Holdings& holdings) {
  std::vector<heif_item_id> ids(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
  heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, ids.data(), ids.size());
  for (const heif_item_id id : ids) {
    std::string block(heif_image_handle_get_metadata_size(handle, id), '\0');
    heif_image_handle_get_metadata(handle, id, block.data());
    const std::string_view type = heif_image_handle_get_metadata_type(handle, id);
    if (type == "Exif" && block.size() > 4) {
      add_exif(std::string_view(block).substr(4), holdings);  // after an offset
    } else if (type == "mime") {
      add_xmp(block, holdings);
    } else {
      holdings.add_fact(Merit::embedded, block);
    }
  }
  std::string icc(heif_image_handle_get_raw_color_profile_size(handle), '\0');
  if (!icc.empty()) heif_image_handle_get_raw_color_profile(handle, icc.data());
  add_profile(icc, holdings);
}

void add_heif(const fs::path& path, Holdings& holdings) {
  const MappedFile file(path);
  const std::unique_ptr<heif_context, decltype(&heif_context_free)> context(heif_context_alloc(),
                                                                            heif_context_free);
  heif_context_read_from_memory_without_copy(context.get(), file.bytes().data(),
                                             file.bytes().size(), nullptr);
  heif_image_handle* primary = nullptr;
  heif_context_get_primary_image_handle(context.get(), &primary);
  const std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> owner(
      primary, heif_image_handle_release);
  if (primary == nullptr) throw Error("damaged HEIF");
  add_heif_metadata(primary, holdings);
  add_depth(heif_image_handle_get_luma_bits_per_pixel(primary), holdings);
  if (heif_image_handle_has_alpha_channel(primary) != 0) holdings.amounts[Merit::transparency] = 1;
  // Further pictures, depth maps and gain maps are not compared, so they count as unique.
  if (heif_context_get_number_of_top_level_images(context.get()) > 1 ||
      heif_image_handle_get_number_of_auxiliary_images(primary,
                                                       LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA) > 0) {
    holdings.add_fact(Merit::embedded, text_of(file));
  }
}

// Returns whether the picture has a palette.
bool add_with_vips(const fs::path& path, Holdings& holdings) try {
  media::start_vips();
  const Descriptor file = open_for_reading(path);
  const auto image =
      vips::VImage::new_from_source(vips::VSource::new_from_descriptor(file.get()), "",
                                    vips::VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL));
  const auto blob = [&](const char* name) -> std::string_view {
    if (image.get_typeof(name) == 0) return {};
    std::size_t length = 0;
    const void* data = image.get_blob(name, &length);
    return {static_cast<const char*>(data), length};
  };
  add_exif(blob(VIPS_META_EXIF_NAME), holdings);
  add_xmp(blob(VIPS_META_XMP_NAME), holdings);
  add_iptc(blob(VIPS_META_IPTC_NAME), holdings);
  add_profile(blob(VIPS_META_ICC_NAME), holdings);
  // Photoshop's paths and layers are not compared, so they count as unique.
  if (!blob(VIPS_META_PHOTOSHOP_NAME).empty()) holdings.add_fact(Merit::embedded, path.native());

  const std::unique_ptr<char*, decltype(&g_strfreev)> fields(
      vips_image_get_fields(image.get_image()), g_strfreev);
  for (char* const* field = fields.get(); *field != nullptr; ++field) {
    const std::string_view name = *field;  // "png-comment-0-Title"
    if (name == "gif-comment") add_text("comment", image.get_string(*field), holdings);
    if (name.starts_with("png-comment-")) {
      const std::size_t keyword = name.find('-', std::string_view("png-comment-").size()) + 1;
      add_text(name.substr(keyword), image.get_string(*field), holdings);
    }
  }
  add_depth(8 * static_cast<int>(vips_format_sizeof(image.format())), holdings);
  if (image.interpretation() == VIPS_INTERPRETATION_CMYK) holdings.add_fact(Merit::profile, "CMYK");
  if (image.has_alpha() &&
      image[image.bands() - 1].min() < vips_interpretation_max_alpha(image.interpretation())) {
    holdings.amounts[Merit::transparency] = 1;
  }
  return image.get_typeof(VIPS_META_PALETTE) != 0;
} catch (const vips::VError& error) {
  throw Error("damaged or cut short: {}", media::cause_of(error));
}

void add_gdal_metadata(GDALMajorObjectH object, const char* domain, Holdings& holdings) {
  for (const char* const* item = GDALGetMetadata(object, domain);
       item != nullptr && *item != nullptr; ++item) {
    const std::string_view text = *item;
    const std::string_view name = split(text, '=').front();
    add_text(name, text.substr(std::min(text.size(), name.size() + 1)), holdings);
  }
}

// One fact for each band, of all its values and of what they mean.
void add_bands(GDALDatasetH dataset, const Monitor& monitor, Holdings& holdings) {
  const Size size = media::size_of(dataset);
  const int count = GDALGetRasterCount(dataset);
  std::vector<std::uint64_t> digests(count);
  std::vector<double> row(2 * static_cast<std::size_t>(size.width));  // as complex numbers
  for (int y = 0; y < size.height; ++y) {
    monitor.check();
    for (int band = 0; band < count; ++band) {
      if (GDALRasterIO(GDALGetRasterBand(dataset, band + 1), GF_Read, 0, y, size.width, 1,
                       row.data(), size.width, 1, GDT_CFloat64, 0, 0) != CE_None) {
        throw Error("damaged or cut short: {}", media::gdal_cause());
      }
      digests[band] = checksum(std::as_bytes(std::span(row)), digests[band]);
    }
  }
  for (int number = 1; number <= count; ++number) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, number);
    holdings.add_fact(Merit::bands, fmt::format("{} {} {}", digests[number - 1],
                                                GDALGetRasterScale(band, nullptr),
                                                GDALGetRasterOffset(band, nullptr)));
  }
}

void add_band_metadata(GDALRasterBandH band, Holdings& holdings) {
  int has_nodata = 0;
  const double nodata = GDALGetRasterNoDataValue(band, &has_nodata);
  if (has_nodata != 0) holdings.add_fact(Merit::transparency, fmt::to_string(nodata));
  if (GDALGetMaskFlags(band) == GMF_PER_DATASET) holdings.add_fact(Merit::transparency, "mask");
  add_depth(GDALGetDataTypeSizeBits(GDALGetRasterDataType(band)), holdings);
  add_text("band", GDALGetDescription(band), holdings);
  add_gdal_metadata(band, nullptr, holdings);
}

// Returns whether the pixels are stored without loss.
bool add_with_gdal(const fs::path& path, const MediaInfo& info, const Monitor& monitor,
                   Holdings& holdings) {
  const media::Dataset dataset = media::open_dataset(path);
  for (const char* domain : {"", "EXIF", "RPC"}) add_gdal_metadata(dataset.get(), domain, holdings);
  if (const char* const* xmp = GDALGetMetadata(dataset.get(), "xml:XMP");
      xmp != nullptr && *xmp != nullptr) {
    add_xmp(*xmp, holdings);
  }
  for (int band = 1; band <= GDALGetRasterCount(dataset.get()); ++band) {
    add_band_metadata(GDALGetRasterBand(dataset.get(), band), holdings);
  }
  if (std::array<double, 6> transform{};
      !info.footprint && GDALGetGeoTransform(dataset.get(), transform.data()) == CE_None) {
    holdings.add_fact(Merit::georeference, fmt::format("{:.9g}", fmt::join(transform, " ")));
  }
  const std::string_view codec = media::metadata(dataset.get(), "COMPRESSION", "IMAGE_STRUCTURE");
  const bool is_lossy = codec.ends_with("JPEG") || codec == "WEBP" || codec == "JXL";
  // In a map, each value may be a class, and a change that no eye would see still counts.
  if (info.takes_range() || (holdings.facts.contains(Merit::georeference) && !is_lossy)) {
    add_bands(dataset.get(), monitor, holdings);
  }
  return !is_lossy;
}

}  // namespace

OfPicture of_picture(const fs::path& path, const MediaInfo& info, const Monitor& monitor) {
  OfPicture found;
  Holdings& holdings = found.holdings;
  if (info.footprint && info.footprint->steps > 0) {
    const auto [west, south, east, north] = info.footprint->bounds;
    holdings.add_fact(Merit::georeference,
                      fmt::format("{:.6f} {:.6f} {:.6f} {:.6f}", west, south, east, north));
  }
  switch (const Format format = media::identify(path).format) {
    case Format::jpeg:
      add_jpeg_segments(text_of(MappedFile(path)), holdings);
      break;
    case Format::heif:
      add_heif(path, holdings);
      break;
    case Format::gif:
    case Format::jxl:
    case Format::webp:
      add_with_vips(path, holdings);
      break;
    case Format::png:
    case Format::pnm:
      found.lossless = !add_with_vips(path, holdings);
      if (info.takes_range() || holdings.facts.contains(Merit::georeference))
        add_with_gdal(path, info, monitor, holdings);
      break;
    case Format::tiff:
      if (media::open_camera_raw(path, true, {})) return {.is_complete = false};
      found.lossless = add_with_gdal(path, info, monitor, holdings);
      if (!holdings.facts.contains(Merit::bands)) add_with_vips(path, holdings);
      break;
    case Format::bmp:
    case Format::jpeg2000:
      found.lossless = add_with_gdal(path, info, monitor, holdings) && format != Format::jpeg2000;
      break;
    default:
      found.is_complete = false;
  }
  return found;
}

}  // namespace quadrat::inventory
