#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <vector>

#include "quadrat/base/image.h"

namespace quadrat::video {

struct ClipOptions {
  double start = 0;
  double end = std::numeric_limits<double>::infinity();  // may lie past the end of the video
  int max_side = 0;                                      // 0 for the video's own size
  int threads = 1;
  std::vector<double> range;                                   // as in ReadOptions
  std::function<void(double done, double total)> on_progress;  // seconds of the clip
};

struct Clip {
  Size size;
  double duration = 0;
  bool has_sound = false;
};

// Encodes a stretch of video so that any browser plays it: upright, SDR, with its sound. The
// extension of `out` chooses H.264 with AAC (.mp4, .m4v, .mov, fragmented .m4s) or VP9 with Opus
// (.webm).
Clip export_clip(const std::filesystem::path& source, const std::filesystem::path& out,
                 const ClipOptions& options);

}  // namespace quadrat::video
