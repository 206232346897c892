#pragma once

// Running the analysers of tiles over a frame.

#include "worker/analysers/describe.h"

namespace quadrat::analysers {

// Describes the whole tiles of a picture at full resolution, window by window. Tiles in which most
// pixels have no data are left out. The runs are the same for any number of threads.
void describe_tiles(media::PixelSource& source, int frame, const Team& team, int threads,
                    const Sink& sink);

// A region of any size as one tile, by extractor id. Empty if the region holds no data.
Vectors describe_as_tile(media::PixelSource& source, const Region& region, const Team& team);

std::size_t pixels_with_data(const Image& window, const Region& tile);

}  // namespace quadrat::analysers
