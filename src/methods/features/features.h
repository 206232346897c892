#pragma once

// Pixels to vectors. Every function is pure and thread-safe, and every value finite. Pixels that
// the validity mask leaves out have no effect. Changing what a value means needs a new version in
// the extractor's id.

#include <span>
#include <vector>

#include "quadrat/base/image.h"
#include "quadrat/records/record.h"

namespace quadrat::features {

// Callers fit a picture within this side; more pixels would only cost time.
constexpr int kWorkingSide = 256;

const Extractor& picture_extractor();

// Takes any size and shape from 1 by 1. A resized copy gets nearly the vector of its original.
std::vector<float> describe_picture(const Image& picture);

constexpr int kSmallestTile = 16;
constexpr int kLargestTile = 512;

// Throws UsageError for a size outside those limits. The blocks are the same for every size.
Extractor tile_extractor(int tile_size);

// Describes the pixels of `tile`, which must lie within `window`, and reads no others. `out` holds
// tile_extractor(…).dim() values. A tile that is not a square with a power of two for its side is
// resampled to the nearest one.
void describe_tile(const Image& window, Region tile, std::span<float> out);

}  // namespace quadrat::features
