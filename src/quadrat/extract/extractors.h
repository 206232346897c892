#pragma once

// The one list of the extractors that the settings ask for.

#include <functional>
#include <span>
#include <vector>

#include "quadrat/base/record.h"

namespace quadrat::extract {

struct PictureExtractor {
  Extractor extractor;
  // It is given the picture fitted within this many pixels, never enlarged.
  std::function<int(Size picture)> side;
  std::function<std::vector<float>(const Image& picture)> describe;
};

struct TileExtractor {
  Extractor extractor;
  // Called from several threads at once. Reads only the pixels of `tile`.
  std::function<void(const Image& window, Region tile, std::span<float> out)> describe;
};

std::vector<PictureExtractor> picture_extractors(const ExtractSettings& settings);

// Whether or not the settings ask for tiles. A model's patches are apart, in patches.h, since they
// look beyond the tile.
std::vector<TileExtractor> tile_extractors(const ExtractSettings& settings);

}  // namespace quadrat::extract
