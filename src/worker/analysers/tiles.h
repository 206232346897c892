#pragma once

#include "worker/analysers/describe.h"

namespace quadrat::analysers {

// Describes the whole tiles of a picture at full resolution, window by window. Tiles in which most
// pixels have no data are left out. The runs are the same for any number of threads.
void describe_tiles(media::PixelSource& source, int frame, const ExtractSettings& settings,
                    int threads, const Sink& sink);

// A region of any size as a tile, by extractor id: the mean over tile-sized squares that cover it,
// so that textures keep their scale. Empty if the region holds no data.
Vectors describe_as_tile(media::PixelSource& source, const Region& region,
                         const ExtractSettings& settings);

}  // namespace quadrat::analysers
