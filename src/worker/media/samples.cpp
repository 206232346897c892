#include "worker/media/samples.h"

#include "worker/media/gdal.h"

namespace quadrat::media {

Size size_of_band(GDALRasterBandH band) {
  return {GDALGetRasterBandXSize(band), GDALGetRasterBandYSize(band)};
}

std::vector<float> values_in(GDALRasterBandH band, const Region& window) {
  const auto [width, height] = size_of_band(band);
  const Region part = intersection(window, {0, 0, width, height});
  std::vector<float> values(part.size().area());
  check_read(GDALRasterIO(band, GF_Read, part.x, part.y, part.width, part.height, values.data(),
                          part.width, part.height, GDT_Float32, 0, 0));
  return values;
}

std::vector<float> values_across(GDALRasterBandH band, int cells) {
  constexpr int kSide = 32;
  const Size size = size_of_band(band);
  const auto start = [&](int cell, int length) {
    return static_cast<int>((cell + 0.5) / cells * length) - kSide / 2;
  };
  std::vector<float> values;
  for (int row = 0; row < cells; ++row) {
    for (int column = 0; column < cells; ++column) {
      const std::vector<float> patch =
          values_in(band, {start(column, size.width), start(row, size.height), kSide, kSide});
      values.insert(values.end(), patch.begin(), patch.end());
    }
  }
  return values;
}

}  // namespace quadrat::media
