#pragma once

#include "worker/video/demuxer.h"
#include "worker/video/muxer.h"

namespace quadrat::video {

// Copies the sound of a video into a clip, as stereo. Does nothing if there is none.
class SoundTrack {
 public:
  // `start` is in seconds of the source's own clock.
  SoundTrack(const std::filesystem::path& source, double start, Muxer& muxer);

  bool exists() const { return decoder_ != nullptr; }

  // Both take seconds of the clip. Where the sound has ended, silence is written.
  void write_until(double time);
  void finish(double duration);

 private:
  void open_decoder();
  void fill_queue(int samples);
  bool decode_more();
  void enqueue(const AVFrame& frame);
  Owned<AVFrame> to_stereo(AVFrame& decoded);
  void append(AVFrame& decoded);
  void write(int samples);
  Owned<AVFrame> make_frame(int samples) const;

  Demuxer demuxer_;
  Muxer& muxer_;
  double start_;
  Owned<AVCodecContext> decoder_;  // null without sound
  Muxer::Track track_;
  Owned<SwrContext> resampler_ = own(swr_alloc());
  Owned<AVAudioFifo> queue_;
  std::int64_t written_ = 0;  // samples
};

}  // namespace quadrat::video
