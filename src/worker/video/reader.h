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
class Demuxer;

struct ReadOptions {
  int threads = 1;
  // In a large, smooth video, leave out the frames that no other is predicted from: about every
  // second one. Those that remain are decoded in full.
  bool skim = false;
  std::vector<double> range;  // of a video of measurements: the values shown as black and as white
  std::function<void(double fraction)> on_progress;  // through the file, also during a seek
};

// The frames of a video or an animation, in the order and at the times that a player shows them.
// Errors give the cause alone, since callers list them beside the path.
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

  bool is_animation() const;

  // The usual time between two frames.
  double frame_interval() const;

  // Times never decrease.
  std::optional<Picture> next();

  // Makes the frame that is on screen at `time` the next. Throws UsageError past the end.
  // Decodes on where that is quicker than starting again from a key frame.
  void seek(double time);

 private:
  // A decoder, and how far it has got.
  struct Cursor {
    std::unique_ptr<Decoder> decoder;
    std::deque<Picture> upcoming;  // decoded but not yet handed out
    double last_time = 0;          // when the latest decoded frame comes on screen
    double last_end = 0;           // and when it leaves
  };

  const Demuxer& demuxer() const;
  bool decode(Cursor& cursor);
  bool is_within_reach(double time) const;
  void restart_before(double time, bool is_ahead);
  void describe_measurements(const AVFrame& first);
  void note_damage(const Picture& picture);
  void report_damage(double until);
  void finish();

  std::filesystem::path path_;
  ReadOptions options_;
  Cursor cursor_;
  std::optional<Picture> shown_;  // the latest that was handed out
  std::shared_ptr<Presenter> presenter_;
  MediaInfo info_;
  double origin_ = 0;
  double intact_until_ = 0;
  bool in_damage_ = false;
  bool finished_ = false;
};

}  // namespace quadrat::video
