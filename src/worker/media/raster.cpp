// Rasters through GDAL, window by window.

#include <algorithm>
#include <string>

#include "base/text.h"
#include "worker/media/bands.h"
#include "worker/media/decoders.h"
#include "worker/media/exif.h"
#include "worker/media/gdal.h"
#include "worker/media/georeference.h"
#include "worker/media/pixels.h"
#include "worker/media/pyramid.h"

namespace quadrat::media {
namespace {

// The date and position among a file's EXIF tags, which GDAL gives as text.
MediaInfo camera_info(GDALDatasetH dataset) {
  const auto tag = [&](const std::string& name) {
    const std::string_view of_tiff = metadata(dataset, name, "EXIF");
    return of_tiff.empty() ? metadata(dataset, name, nullptr) : of_tiff;
  };
  const auto angle = [&](const std::string& name) {
    const std::string_view hemisphere = tag(name + "Ref");
    GpsAngle result{{}, hemisphere.empty() ? ' ' : hemisphere.front()};
    const auto parts = split(tag(name), '(');  // "(48) (51) (29.6)"
    for (std::size_t i = 1; i < std::min<std::size_t>(parts.size(), 4); ++i) {
      result.parts[i - 1] = parse_number(split(parts[i], ')').front()).value_or(0);
    }
    return result;
  };
  MediaInfo info{.taken = parse_exif_date(tag("EXIF_DateTimeOriginal")),
                 .footprint = gps_position(angle("EXIF_GPSLongitude"), angle("EXIF_GPSLatitude"))};
  if (!info.taken) info.taken = parse_exif_date(tag("TIFFTAG_DATETIME"));
  return info;
}

class Raster final : public Pyramid {
 public:
  Raster(const StoredPicture& picture, Dataset dataset, BandRenderer renderer, MediaInfo info,
         Orientation orientation, const OpenOptions& options)
      : Pyramid(options),
        excerpt_(picture.excerpt),
        dataset_(std::move(dataset)),
        renderer_(std::move(renderer)) {
    info_ = std::move(info);
    orientation_ = orientation;
    add_level(dataset_.get());
    add_overviews();
    info_.size = levels_.front().size;
    if (const auto fill = renderer_.assumed_nodata()) {
      warn(fmt::format("it declares no nodata value, so the {} that fills a corner is taken as one",
                       *fill));
    }
    check_gdal_memory();
  }

  Orientation turn_since_format_1() const override { return orientation_; }

  Image overview(int side) override {
    Image image = Pyramid::overview(side);
    if (!image.valid.empty() && std::ranges::max(image.valid) == 0) {
      warn("next to none of its pixels hold data");
    }
    return image;
  }

 protected:
  Image decode(std::size_t level, const Region& upright) override {
    const Region region = orientation_.stored(upright, size_of(datasets_[level]));
    return orientation_.upright(decode_stored(datasets_[level], region));
  }

 private:
  // GDAL's cache holds a block that is too large for a window, which can then be read by rows.
  static Size unit_of(GDALDatasetH dataset) {
    const Size block = block_of(dataset);
    return block.area() > kWindowPixels / 4 ? Size{block.width, 1} : block;
  }

  Image decode_stored(GDALDatasetH dataset, const Region& region) const {
    // In pieces, since the values behind a pixel can take four times the room of its colour.
    const auto pieces = cut_into_windows(region, unit_of(dataset), kWindowPixels / 4);
    const auto render = [&](const Region& piece) {
      return renderer_.render(dataset, piece, options_.threads);
    };
    if (pieces.size() == 1) return render(region);
    Image image = blank_image(region.size());
    for (const Region& piece : pieces) {
      paste(render(piece), piece.x - region.x, piece.y - region.y, image);
    }
    return image;
  }

  void add_level(GDALDatasetH dataset) {
    check_block(dataset);
    datasets_.push_back(dataset);
    // Overviews are often made by picking pixels, which further averaging smooths out.
    levels_.push_back(
        {orientation_.upright(size_of(dataset)), orientation_.upright(unit_of(dataset)), 2});
  }

  void add_overviews() {
    if (has_foreign_overviews(dataset_.get())) return;
    GDALRasterBandH band = GDALGetRasterBand(dataset_.get(), 1);
    for (int i = 0; i < GDALGetOverviewCount(band); ++i) {
      GDALRasterBandH reduced = GDALGetOverview(band, i);
      GDALDatasetH dataset = reduced != nullptr ? GDALGetBandDataset(reduced) : nullptr;
      if (dataset != nullptr && size_of(dataset).width < size_of(datasets_.back()).width &&
          GDALGetRasterCount(dataset) == GDALGetRasterCount(dataset_.get()) &&
          GDALGetMaskFlags(reduced) == GDALGetMaskFlags(band)) {
        add_level(dataset);
      }
    }
  }

  std::shared_ptr<const TiffExcerpt> excerpt_;  // which the dataset reads
  Dataset dataset_;
  BandRenderer renderer_;
  std::vector<GDALDatasetH> datasets_;  // one for each level
};

// A 16-bit photo spreads over its range; a sensor's 10 to 14 bits stay in the lowest quarter.
bool is_exposed_like_photo(GDALDatasetH dataset) {
  if (!metadata(dataset, "SOURCE_ICC_PROFILE", "COLOR_PROFILE").empty()) return true;
  const int from_overviews = has_foreign_overviews(dataset) ? FALSE : TRUE;
  return std::ranges::any_of(data_bands(dataset), [&](int band) {
    std::array<double, 2> extremes{};
    GDALComputeRasterMinMax(GDALGetRasterBand(dataset, band), from_overviews, extremes.data());
    return extremes[1] >= 1 << 14;
  });
}

// Whether a file without a georeference holds colours, and not measurements.
bool is_photo(GDALDatasetH dataset) {
  GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
  const int mask = GDALGetMaskFlags(band);
  const bool has_gaps = mask == GMF_NODATA || mask == GMF_PER_DATASET;
  if ((has_gaps && driver_of(dataset) == "GTiff") || scaling_of(band) != Scaling()) return false;
  if (!metadata(dataset, "SOURCE_COLOR_SPACE", "IMAGE_STRUCTURE").empty() ||
      GDALGetRasterColorInterpretation(band) == GCI_CyanBand) {
    return true;
  }
  if (data_bands(dataset).size() != 1 && !is_rgb(dataset)) return false;
  const GDALDataType type = GDALGetRasterDataType(band);
  return type == GDT_Byte || (type == GDT_UInt16 && is_exposed_like_photo(dataset));
}

RasterOrPhoto open_photo(const StoredPicture& picture, Dataset dataset,
                         const ExtractSettings& settings, const OpenOptions& options) {
  const bool is_deep = GDALGetRasterDataType(GDALGetRasterBand(dataset.get(), 1)) == GDT_UInt16;
  // 16-bit grey may be a scan or a thermal frame: it is shown as a scan until a range is chosen.
  const bool takes_range = is_deep && data_bands(dataset.get()).size() == 1;
  const bool has_range = takes_range && !settings.range.empty();
  const auto make_renderer = [&] {
    const std::vector<double> full{0, is_deep ? 65535.0 : 255.0};
    return BandRenderer(dataset.get(), Content::photo,
                        {.range = has_range ? settings.range : full});
  };
  MediaInfo info = camera_info(dataset.get());
  if (takes_range) info.rendering = make_renderer().description();

  // GDAL reads any window of a large picture at once; the others read from the top.
  const bool needs_windows =
      size_of(dataset.get()).area() > kHeldWhole.pixels && block_of(dataset.get()).height > 1;
  if (!has_range && !needs_windows &&
      (picture.format == Format::jpeg || is_read_by_vips(picture.format))) {
    check_gdal_memory();
    return {nullptr, info};
  }
  BandRenderer renderer = make_renderer();
  return {std::make_unique<Raster>(picture, std::move(dataset), std::move(renderer),
                                   std::move(info), orientation_by_vips(picture), options)};
}

}  // namespace

RasterOrPhoto open_with_gdal(const StoredPicture& picture, Dataset dataset,
                             const ExtractSettings& settings, const OpenOptions& options) {
  const auto georeference = georeference_of(dataset.get());
  if (!georeference && is_photo(dataset.get())) {
    return open_photo(picture, std::move(dataset), settings, options);
  }
  BandRenderer renderer(dataset.get(), georeference ? Content::scene : Content::measurements,
                        settings);
  MediaInfo info = camera_info(dataset.get());
  info.rendering = renderer.description();
  info.bands = renderer.band_count();
  if (georeference) info.footprint = footprint_of(*georeference, size_of(dataset.get()));
  // A georeference speaks of the pixels as they are stored, whatever a camera's tag says.
  const Orientation orientation =
      georeference ? georeference->orientation : orientation_by_vips(picture);
  return {std::make_unique<Raster>(picture, std::move(dataset), std::move(renderer),
                                   std::move(info), orientation, options)};
}

}  // namespace quadrat::media
