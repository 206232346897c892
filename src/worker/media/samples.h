#pragma once

// A few of a raster's stored values, for judging what its header does not say.

#include <gdal.h>

#include <array>
#include <vector>

#include "quadrat/base/image.h"

namespace quadrat::media {

// What programs write where they have no data.
constexpr std::array<float, 5> kUsualFills{0, -9999, -32767, -32768, 65535};

Size size_of_band(GDALRasterBandH band);

// Of the part of the window that lies within the band.
std::vector<float> values_in(GDALRasterBandH band, const Region& window);

// Of the middles of a grid with that many cells on a side.
std::vector<float> values_across(GDALRasterBandH band, int cells);

}  // namespace quadrat::media
