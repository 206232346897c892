#pragma once

#include "worker/analysers/describe.h"

namespace quadrat::analysers {

// Finds the shots and passes on their key frames, in one pass and in bounded memory. The result is
// the same for any number of threads. Errors give the cause alone; for a file that is no video, in
// words that also fit one that was no picture.
MediaInfo describe_video(const std::filesystem::path& path, const Team& team, int threads,
                         const Sink& sink);

// Describes the key frames that describe_video found at these times, and decodes little else.
MediaInfo describe_key_frames(const std::filesystem::path& path, const Team& team,
                              std::span<const double> times, int threads, const Sink& sink);

// The frame that a player shows at `time`, with the video's info but no shots. Throws UsageError
// past the end.
std::unique_ptr<media::PixelSource> open_video_frame(const std::filesystem::path& path, double time,
                                                     const ExtractSettings& settings,
                                                     const media::OpenOptions& options);

}  // namespace quadrat::analysers
