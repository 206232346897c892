#pragma once

// From a file to its record. What comes out depends on the file and the settings alone.

#include <filesystem>
#include <functional>
#include <memory>

#include "quadrat/base/address.h"
#include "quadrat/records/record.h"
#include "worker/media/source.h"

namespace quadrat::analysers {

// Takes a record piece by piece, so that memory does not grow with the file. A large frame's
// tiles come before it. The hooks are never called at the same time, and each is optional.
struct Sink {
  std::function<void(Frame)> on_frame;
  std::function<void(TileRun)> on_tiles;
  std::function<void(double fraction)> on_progress;  // every few seconds of long work
};

// A picture, a raster or a video, going by its content.
MediaInfo describe_file(const std::filesystem::path& path, const ExtractSettings& settings,
                        int threads, const Sink& sink);

// Passes on `times` with a thumbnail and vectors, and the tiles, if the settings ask for them, as
// those of frame number `ordinal`. Progress is that of this frame alone.
void describe_frame(media::PixelSource& source, Frame times, int ordinal,
                    const ExtractSettings& settings, int threads, const Sink& sink);

// A region as if it were a picture of its own.
Frame describe_crop(media::PixelSource& source, const Region& region,
                    const ExtractSettings& settings);

// The whole of the picture, or of the moment of video, that an address names.
std::unique_ptr<media::PixelSource> open_item(const Address& item, const ExtractSettings& settings,
                                              const media::OpenOptions& options = {});

// The part of the picture that the address names: all of it by default, and no more than there is.
// Throws UsageError if that is nothing.
Region region_of(const Address& item, Size picture);

}  // namespace quadrat::analysers
