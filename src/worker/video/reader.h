#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "quadrat/records/record.h"
#include "worker/video/picture.h"

namespace quadrat::video {

class Decoder;

struct ReadOptions {
  int threads = 1;
  // In a large, smooth video, leave out the frames that no other is predicted from: about every
  // second one. Those that remain are decoded in full.
  bool skim = false;
  std::vector<double> range;  // of a video of measurements: the values shown as black and as white
  std::function<void(double fraction)> on_progress;  // through the file, also during a seek
};

// The frames of a video, in the order and at the times that a player shows them. Errors give
// the cause alone, since callers list them beside the path.
class Reader {
 public:
  // Throws, with the cause, unless the file is a video with a frame that can be decoded.
  explicit Reader(const std::filesystem::path& path, const ReadOptions& options = {});
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  // Without shots. The duration is the file's own claim, or 0, until the last frame has been read;
  // the warnings name the damaged stretches that have been passed.
  const MediaInfo& info() const { return info_; }

  // The file's own timestamp of the first frame, in seconds.
  double origin() const { return origin_; }

  // The usual time between two frames.
  double frame_interval() const;

  // Times never decrease.
  std::optional<Picture> next();

  // Makes the frame that is on screen at `time` the next. Throws UsageError past the end.
  void seek(double time);

 private:
  std::optional<Picture> decode();
  bool restart_before(double time, double lead);
  void describe_measurements(const AVFrame& first);
  void note_damage(const Picture& picture);
  void report_damage(double until);
  void finish();

  std::filesystem::path path_;
  ReadOptions options_;
  std::unique_ptr<Decoder> decoder_;
  std::shared_ptr<Presenter> presenter_;
  MediaInfo info_;
  double origin_ = 0;
  std::deque<Picture> upcoming_;  // decoded but not yet handed out
  double last_time_ = 0;
  double last_end_ = 0;
  double intact_until_ = 0;
  bool in_damage_ = false;
  bool finished_ = false;
};

}  // namespace quadrat::video
