#include "worker/media/gaps.h"

#include <algorithm>
#include <bit>

#include "worker/media/collar.h"
#include "worker/media/gdal.h"
#include "worker/media/samples.h"

namespace quadrat::media {
namespace {

constexpr int kCornerSide = 4;

// The smallest overview that still shows a collar.
GDALRasterBandH reduced(GDALRasterBandH band) {
  constexpr int kLeastPixels = 256 * 256;
  return GDALGetRasterSampleOverview(band, kLeastPixels);
}

// The value that fills a corner of all the bands, if there is one. Corners count from 0 to 3.
std::optional<float> fill_of(const std::vector<GDALRasterBandH>& bands, int corner) {
  std::optional<float> fill;
  for (GDALRasterBandH band : bands) {
    const Size size = size_of_band(band);
    const Region window{corner % 2 * (size.width - kCornerSide),
                        corner / 2 * (size.height - kCornerSide), kCornerSide, kCornerSide};
    for (const float value : values_in(band, window)) {
      if (value != fill.value_or(value) || std::ranges::count(kUsualFills, value) == 0) return {};
      fill = value;
    }
  }
  return fill;
}

// Elevations are signed or floats, and a sea of 0 may well end at a straight quay.
bool may_be_elevations(const std::vector<GDALRasterBandH>& bands) {
  const GDALDataType type = GDALGetRasterDataType(bands.front());
  return bands.size() == 1 && GDALDataTypeIsSigned(type) != 0 && GDALDataTypeIsComplex(type) == 0;
}

}  // namespace

bool is_transparency(GDALRasterBandH alpha) {
  const bool is_float = GDALDataTypeIsFloating(GDALGetRasterDataType(alpha)) != 0;
  const auto is_opaque = [&](float value) {
    // Lossy compression leaves 255 a little short; deeper bands have all of their 9 to 16 bits set.
    if (value >= 250 && value <= 255) return true;
    if (value > 255 && value <= 65535) return std::has_single_bit(static_cast<unsigned>(value) + 1);
    return is_float && value == 1;
  };
  const Size size = size_of_band(alpha);
  // Near infrared is 0 over water, so a place that is mostly clear decides nothing.
  for (const int quarters : {2, 1, 3}) {
    const std::vector<float> values =
        values_in(alpha, {size.width * quarters / 4, size.height * quarters / 4, 256, 16});
    const auto shown = std::ranges::count_if(values, [](float value) { return value > 0; });
    if (2 * shown < std::ssize(values)) continue;
    return 2 * std::ranges::count_if(values, is_opaque) >= shown;
  }
  return true;
}

std::optional<float> undeclared_nodata(GDALDatasetH dataset, const std::vector<int>& bands) {
  // Only a TIFF gives its corners for next to nothing.
  const bool use_overviews = driver_of(dataset) != "GTiff" && !has_foreign_overviews(dataset);
  std::vector<GDALRasterBandH> sampled;
  for (const int number : bands) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, number);
    sampled.push_back(use_overviews ? reduced(band) : band);
  }
  for (int corner = 0; corner < 4; ++corner) {
    const std::optional<float> fill = fill_of(sampled, corner);
    if (!fill) continue;
    if (*fill < 0) return fill;  // no ground measures that
    if (*fill == 0 && may_be_elevations(sampled)) return std::nullopt;
    return is_collar(sampled, *fill) ? fill : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace quadrat::media
