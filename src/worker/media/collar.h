#pragma once

#include <gdal.h>

#include <vector>

namespace quadrat::media {

// Whether the pixels that hold `fill` in all the bands are the margin of a scene, and not ground.
// A scene has many values, hardly ever that one, and ends abruptly along straight lines.
// In doubt, the answer is no.
bool is_collar(const std::vector<GDALRasterBandH>& bands, float fill);

}  // namespace quadrat::media
