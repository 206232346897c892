#pragma once

#include <limits>

#include "worker/video/demuxer.h"
#include "worker/video/reader.h"

namespace quadrat::video {

// Packets to frames, going on after damage. Times are seconds of the file's own clock.
class Decoder {
 public:
  Decoder(const std::filesystem::path& path, const ReadOptions& options);

  const Demuxer& demuxer() const { return demuxer_; }

  // Before the first frame only: starts at a key frame near `time`.
  void skip_to(double time);

  // Frames before `time` are wanted only for what is predicted from them.
  void hurry_until(double time) { hurry_until_ = time; }

  // Null at the end. A frame that may show damage has AV_FRAME_FLAG_CORRUPT.
  Owned<AVFrame> next();

  // After the last frame.
  bool ended_in_damage() const { return lost_packet_ || demuxer_.ended_in_damage(); }

  // When the latest packet so far leaves the screen, whether or not it was decoded.
  double end_of_packets() const { return end_of_packets_; }

 private:
  void open_codec();
  Owned<AVFrame> receive();
  void feed();
  bool may_skip(const AVPacket& packet) const;
  void flag_damage(AVFrame& frame);

  Demuxer demuxer_;
  int threads_;
  Owned<AVCodecContext> codec_;
  Owned<AVPacket> of_next_codec_;  // waits while the last frames of this codec come out
  Owned<AVFrame> peeked_;
  double last_time_ = std::numeric_limits<double>::max();
  bool skim_ = false;
  double hurry_until_ = std::numeric_limits<double>::lowest();
  double end_of_packets_ = std::numeric_limits<double>::lowest();
  std::int64_t packets_ = 0;
  bool awaiting_key_ = false;
  bool drained_ = false;
  bool started_ = false;
  bool lost_packet_ = false;
  int suspect_frames_ = 0;
};

}  // namespace quadrat::video
