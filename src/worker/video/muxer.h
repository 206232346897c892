#pragma once

#include "base/files.h"
#include "worker/video/ffmpeg.h"

namespace quadrat::video {

// A video file being written, in the format that its extension names. It appears only on commit().
class Muxer {
 public:
  // Throws UsageError for a format that browsers do not play.
  explicit Muxer(const std::filesystem::path& path);

  struct Track {
    Owned<AVCodecContext> encoder;
    AVStream* stream = nullptr;
  };

  // For the caller to set up and pass to add_track.
  Owned<AVCodecContext> make_encoder(AVMediaType type) const;
  Track add_track(Owned<AVCodecContext> encoder, const char* options = "");

  // After the last track has been added.
  void begin();

  // A null frame ends the track.
  void write(const Track& track, const AVFrame* frame);
  void commit();

  // Throws, naming the file, if `status` is one of FFmpeg's errors.
  void require(int status) const;

  struct Format;

 private:
  std::filesystem::path path_;
  const Format& format_;
  AtomicFile file_;
  Owned<AVFormatContext> container_;
};

}  // namespace quadrat::video
