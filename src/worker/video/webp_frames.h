#pragma once

#include <filesystem>
#include <memory>

#include "base/files.h"
#include "worker/video/ffmpeg.h"

struct WebPAnimDecoder;

namespace quadrat::video {

// An animated WebP, as a stream of raw video.
class WebpFrames {
 public:
  // Throws, with the cause, if the file is damaged.
  explicit WebpFrames(const std::filesystem::path& path);

  // No frame has been made yet, so the caller may still refuse their size.
  void describe(AVStream& stream) const;

  // Like av_read_frame, but the packet has only a duration and no timestamps.
  int read(AVPacket& packet);

  double fraction_read() const { return static_cast<double>(frames_read_) / frames_; }

 private:
  struct Delete {
    void operator()(WebPAnimDecoder* decoder) const;
  };

  MappedFile file_;
  Size size_;
  int frames_ = 0;
  std::unique_ptr<WebPAnimDecoder, Delete> decoder_;  // made for the first frame
  int frames_read_ = 0;
  int end_ = 0;  // of the latest frame, in milliseconds
};

}  // namespace quadrat::video
