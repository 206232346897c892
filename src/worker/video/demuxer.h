#pragma once

#include <functional>
#include <optional>
#include <span>

#include "base/files.h"
#include "worker/video/animation.h"
#include "worker/video/ffmpeg.h"
#include "worker/video/landmarks.h"
#include "worker/video/webp_frames.h"

namespace quadrat::video {

// The packets of one stream of one file. FFmpeg gets the file's bytes but never its name, and may
// open nothing itself, so neither a name nor any content can lead it to another file or a URL.
class Demuxer {
 public:
  // Throws, with the cause, unless the file is a video or an animation within the limit on frame
  // size. `on_progress` is told now and then what fraction of the file lies behind.
  explicit Demuxer(const std::filesystem::path& path, std::function<void(double)> on_progress = {});
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;

  // Reads the sound instead of the pictures. False if there is none that can be decoded.
  bool select_sound();

  // Before the first packet only: reads this one of the container's streams.
  void select_stream(int index);

  bool is_animation() const { return animation_.has_value(); }

  // Whether FFmpeg's name for the container is in the list, which has commas between names.
  bool is_format(const char* names) const;

  const AVFormatContext& container() const { return *container_; }
  const AVStream& stream() const { return *stream_; }
  double seconds(std::int64_t ticks) const { return ticks * av_q2d(stream_->time_base); }
  double frame_interval() const;

  // Still to be opened, so that the caller can set options.
  Owned<AVCodecContext> make_decoder() const;

  // Whether the latest packet is for this decoder: a transport stream may change its codec.
  bool suits(const AVCodecContext& decoder) const {
    return decoder.codec_id == stream_->codecpar->codec_id;
  }

  // Null at the end. Timestamps run on across the joins of a recording that was pieced together.
  // The first packet after damage to the container is flagged as corrupt.
  Owned<AVPacket> read();

  bool ended_in_damage() const { return damaged_ || (animation_ && animation_->is_cut_short); }

  // What skip_to costs: nothing much, reading all that lies before, or it cannot be used.
  enum class Skipping { quick, by_reading, impossible };
  Skipping skipping() const;

  // Before the first packet only: moves to about `time`, in seconds of the file's own clock.
  void skip_to(double time);

 private:
  void open_container();
  void open_webp();
  double fraction_read() const;
  bool clock_may_jump() const;
  bool is_successor(const AVPacket& packet) const;
  bool accept(AVPacket& packet);
  void time_as_in_browsers(AVPacket& packet);
  void bridge_clock_jump(AVPacket& packet);
  void skip_by_landmarks(std::int64_t target);
  void resume_at_last(std::span<const Landmark> landmarks);

  std::filesystem::path path_;
  std::function<void(double)> on_progress_;
  Descriptor file_;
  std::optional<Animation> animation_;
  std::unique_ptr<WebpFrames> webp_;  // in place of FFmpeg, which reads no animated WebP
  Owned<AVIOContext> io_;
  Owned<AVFormatContext> container_;
  AVStream* stream_ = nullptr;
  int first_stream_ = 0;  // as selected; a transport stream may go on in another
  AVCodecID first_codec_ = AV_CODEC_ID_NONE;
  bool damaged_ = false;
  std::int64_t clock_offset_ = 0;
  std::optional<std::int64_t> next_dts_;
  std::int64_t resume_position_ = 0;  // packets before this byte are passed over
  std::int64_t packets_ = 0;
};

}  // namespace quadrat::video
