#pragma once

// From a file to its analyses. What comes out depends on the file and the settings alone.

#include <filesystem>
#include <functional>
#include <memory>
#include <span>

#include "quadrat/base/address.h"
#include "quadrat/records/record.h"
#include "records/moments.h"
#include "worker/analysers/analyser.h"
#include "worker/media/source.h"

namespace quadrat::analysers {

// Takes the output piece by piece, so that memory does not grow with the file. A frame's tiles and
// landmarks come before it. The hooks are never called at the same time.
struct Sink {
  std::function<void(Frame, PackedMoments)> on_frame;
  std::function<void(TileRun)> on_tiles;
  std::function<void(double fraction)> on_progress;  // every few seconds of long work
  std::function<void(Bytes survey)> on_landmarks;
};

// A picture, a raster or a video, going by its content. A team without the look is given the
// `times` of the frames that the look found.
MediaInfo describe_file(const std::filesystem::path& path, const Team& team,
                        std::span<const double> times, int threads, const Sink& sink);

// Returns `times` with its vectors and thumbnail, and sends its tiles as those of frame number
// `ordinal`. Progress is that of this frame alone.
Frame describe_frame(media::PixelSource& source, Frame times, int ordinal, const Team& team,
                     int threads, const Sink& sink);

// A region as if it were a picture of its own.
Vectors describe_crop(media::PixelSource& source, const Region& region, const Team& team);

// The whole of the picture, the page or the moment of video, that an address names.
std::unique_ptr<media::PixelSource> open_item(const Address& item, const ExtractSettings& settings,
                                              media::OpenOptions options = {});

// The part of the picture that the address names: all of it by default, and no more than there is.
// Throws UsageError if that is nothing.
Region region_of(const Address& item, Size picture);

}  // namespace quadrat::analysers
