#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "quadrat/records/record.h"
#include "worker/video/keyframes.h"

namespace quadrat::video {

struct SummaryOptions {
  int threads = 1;
  int preview_side = 256;
  bool keep_pictures = false;  // whether key frames come with their full picture
  std::vector<double> range;   // as in ReadOptions

  // Turns a preview into a vector. A key frame stands only for frames whose vectors lie within a
  // Euclidean distance of 1 of its own.
  std::function<std::vector<float>(const Image&)> describe;

  std::function<void(const Stretch&)> on_keyframe;             // in order of time
  std::function<void(double done, double total)> on_progress;  // seconds of video
};

// Finds a video's shots and their key frames in one pass, in bounded memory. The stretches of the
// key frames tile the video. The hooks run on the caller's thread.
MediaInfo summarise(const std::filesystem::path& path, const SummaryOptions& options);

}  // namespace quadrat::video
