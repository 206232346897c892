#pragma once

// Running the analysers of tiles over a frame.

#include "worker/analysers/describe.h"

namespace quadrat::analysers {

// Describes the whole tiles of a picture at full resolution, window by window. Tiles in which most
// pixels have no data are left out. The runs are the same for any number of threads.
void describe_tiles(media::PixelSource& source, int frame, const Team& team, int threads,
                    const Sink& sink);

// Those of some cells that have data, as describe_tiles() gives them: a run for each extractor, or
// none. Only the pixels around them are read.
std::vector<TileRun> describe_cells(media::PixelSource& source,
                                    std::span<const std::uint32_t> cells, const Team& team,
                                    const std::function<void()>& on_progress);

// A region of any size as one tile, by extractor id. Empty if the region holds no data.
Vectors describe_as_tile(media::PixelSource& source, const Region& region, const Team& team);

std::size_t pixels_with_data(const Image& window, const Region& tile);

}  // namespace quadrat::analysers
