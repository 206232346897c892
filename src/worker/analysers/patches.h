#pragma once

// Tiles described by a model's patch embeddings. The picture is cut into squares of a few tiles
// from its top left, the model looks at each square, and a tile gets the mean of its patches. So a
// tile's vector knows of its neighbours, and one run of the model serves many tiles.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "worker/media/source.h"

namespace quadrat::analysers {

// The side of a square, which is a multiple of the tile's.
int patch_square_side(int tile_size);

// One vector for each of `cells`. `pixels` are those of `window`, whose edges must be edges of
// squares or of the grid. `on_progress` is called on this thread every few squares.
std::vector<float> describe_patches(const std::string& model, const TileGrid& grid,
                                    const Region& window, const Image& pixels,
                                    std::span<const std::uint32_t> cells, int threads,
                                    const std::function<void(double fraction)>& on_progress);

// The mean of the patches under a region of any size. A large region is sampled.
std::vector<float> describe_region_patches(const ExtractSettings& settings,
                                           media::PixelSource& source, const Region& region);

}  // namespace quadrat::analysers
