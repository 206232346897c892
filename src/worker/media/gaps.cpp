#include "worker/media/gaps.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "worker/media/gdal.h"

namespace quadrat::media {
namespace {

constexpr std::array<float, 5> kUsualFills{0, -9999, -32767, -32768, 65535};
constexpr int kCornerSide = 4;
constexpr std::size_t kMostClasses = 48;

Size size_of_band(GDALRasterBandH band) {
  return {GDALGetRasterBandXSize(band), GDALGetRasterBandYSize(band)};
}

// Of the part of the window that lies within the band.
std::vector<float> values_in(GDALRasterBandH band, const Region& window) {
  const auto [width, height] = size_of_band(band);
  const Region part = intersection(window, {0, 0, width, height});
  std::vector<float> values(part.size().area());
  check_read(GDALRasterIO(band, GF_Read, part.x, part.y, part.width, part.height, values.data(),
                          part.width, part.height, GDT_Float32, 0, 0));
  return values;
}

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

// A sensor's counts are never 0 over ground. But 0 is the sea among elevations, which are signed or
// floats, and is a class like any other in a map, which has few values.
bool holds_counts(GDALRasterBandH band) {
  const GDALDataType type = GDALGetRasterDataType(band);
  if (GDALDataTypeIsComplex(type) != 0) return true;
  if (GDALDataTypeIsSigned(type) != 0) return false;
  const Size size = size_of_band(band);
  std::set<float> seen;
  for (int eighth = 1; eighth < 8 && seen.size() <= kMostClasses; ++eighth) {
    const std::vector<float> rows = values_in(band, {0, size.height * eighth / 8, size.width, 4});
    seen.insert(rows.begin(), rows.end());
  }
  return seen.size() > kMostClasses;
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
    if (*fill != 0 || bands.size() > 1) return fill;
    return holds_counts(sampled.front()) ? fill : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace quadrat::media
