#pragma once

// What a raster's own pixels say of its gaps, where its header is silent or wrong.

#include <gdal.h>

#include <optional>
#include <vector>

namespace quadrat::media {

// Near infrared is often declared as alpha. A true alpha band is mostly clear or opaque.
bool is_transparency(GDALRasterBandH alpha);

// The value of the collar that surrounds a scene: one of the usual ones, which fills a corner of
// all the bands and cannot be ground.
std::optional<float> undeclared_nodata(GDALDatasetH dataset, const std::vector<int>& bands);

}  // namespace quadrat::media
