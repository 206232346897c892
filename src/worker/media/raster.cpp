// Rasters through GDAL, window by window.

#include <algorithm>
#include <string>

#include "base/dates.h"
#include "base/text.h"
#include "worker/media/bands.h"
#include "worker/media/decoders.h"
#include "worker/media/exif.h"
#include "worker/media/gdal.h"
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
  MediaInfo info{.taken = parse_date(tag("EXIF_DateTimeOriginal")),
                 .footprint = gps_position(angle("EXIF_GPSLongitude"), angle("EXIF_GPSLatitude"))};
  if (!info.taken) info.taken = parse_date(tag("TIFFTAG_DATETIME"));
  return info;
}

class Raster final : public Pyramid {
 public:
  Raster(Dataset dataset, const std::optional<Georeference>& georeference,
         const ExtractSettings& settings, const OpenOptions& options)
      : Pyramid(options), dataset_(std::move(dataset)), renderer_(dataset_.get(), settings) {
    info_ = camera_info(dataset_.get());
    info_.size = size_of(dataset_.get());
    info_.rendering = renderer_.description();
    if (georeference) info_.footprint = footprint_of(*georeference, info_.size);
    add_level(dataset_.get());
    add_overviews();
  }

  Image overview(int side) override {
    Image image = Pyramid::overview(side);
    if (!image.valid.empty() && std::ranges::max(image.valid) == 0) {
      info_.warnings = {"next to none of its pixels hold data"};
    }
    return image;
  }

 protected:
  Image decode(std::size_t level, const Region& region) override {
    // In pieces, since the values behind a pixel can take four times the room of its colour.
    const auto pieces = cut_into_windows(region, levels_[level].block, kWindowPixels / 4);
    const auto render = [&](const Region& piece) {
      return renderer_.render(datasets_[level], piece, options_.threads);
    };
    if (pieces.size() == 1) return render(region);
    Image image = blank_image(region.size());
    for (const Region& piece : pieces) {
      paste(render(piece), piece.x - region.x, piece.y - region.y, image);
    }
    return image;
  }

 private:
  void add_level(GDALDatasetH dataset) {
    check_block(dataset);
    Size block = block_of(dataset);
    if (block.area() > kWindowPixels / 4) block.height = 1;  // GDAL's cache holds such a block
    datasets_.push_back(dataset);
    // Overviews are often made by picking pixels, which further averaging smooths out.
    levels_.push_back({size_of(dataset), block, 2});
  }

  void add_overviews() {
    if (has_foreign_overviews(dataset_.get())) return;
    GDALRasterBandH band = GDALGetRasterBand(dataset_.get(), 1);
    for (int i = 0; i < GDALGetOverviewCount(band); ++i) {
      GDALRasterBandH reduced = GDALGetOverview(band, i);
      GDALDatasetH dataset = reduced != nullptr ? GDALGetBandDataset(reduced) : nullptr;
      if (dataset != nullptr && size_of(dataset).width < levels_.back().size.width &&
          GDALGetRasterCount(dataset) == GDALGetRasterCount(dataset_.get()) &&
          GDALGetMaskFlags(reduced) == GDALGetMaskFlags(band)) {
        add_level(dataset);
      }
    }
  }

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
  const std::string_view driver = GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
  GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
  const int mask = GDALGetMaskFlags(band);
  if (driver == "GTiff" && (mask == GMF_NODATA || mask == GMF_PER_DATASET)) return false;
  if (!metadata(dataset, "SOURCE_COLOR_SPACE", "IMAGE_STRUCTURE").empty() ||
      GDALGetRasterColorInterpretation(band) == GCI_CyanBand) {
    return true;
  }
  if (data_bands(dataset).size() != 1 && !is_rgb(dataset)) return false;
  const GDALDataType type = GDALGetRasterDataType(band);
  return type == GDT_Byte || (type == GDT_UInt16 && is_exposed_like_photo(dataset));
}

}  // namespace

RasterOrPhoto open_with_gdal(const std::filesystem::path& path, ExtractSettings settings,
                             bool has_other_decoder, const OpenOptions& options) {
  Dataset dataset = open_dataset(path, options.threads);
  const auto georeference = georeference_of(dataset.get());
  GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
  if (!georeference && is_photo(dataset.get())) {
    // 16-bit grey may be a scan or a thermal frame: it is shown as a scan until a range is chosen.
    const bool is_deep = GDALGetRasterDataType(band) == GDT_UInt16;
    const bool is_ambiguous = is_deep && data_bands(dataset.get()).size() == 1;
    if (!is_ambiguous || settings.range.empty()) {
      settings = {.range = {0, is_deep ? 65535.0 : 255.0}};
      // GDAL reads any window of a large picture at once; the others read from the top.
      const bool is_large = size_of(dataset.get()).area() > kHeldWhole.pixels;
      if (has_other_decoder && (!is_large || block_of(dataset.get()).height == 1)) {
        MediaInfo photo = camera_info(dataset.get());
        if (is_ambiguous) photo.rendering = BandRenderer(dataset.get(), settings).description();
        return {nullptr, photo};
      }
    }
  }
  return {std::make_unique<Raster>(std::move(dataset), georeference, settings, options)};
}

}  // namespace quadrat::media
