#include "quadrat/video/decoder.h"

#include <algorithm>

#include "quadrat/base/parallel.h"

namespace quadrat::video {
namespace {

constexpr std::int64_t kMostPixels = std::int64_t{16384} * 8640;
constexpr int kMostThreads = 16;  // FFmpeg's decoders gain nothing from more
constexpr std::size_t kSkimmedPixels = 1280 * 720;
constexpr double kSkimmedInterval = 1.0 / 23;  // so that a cut is still placed within 0.15 s
constexpr int kOpeningPackets = 16;            // never skipped, so that the first frame is the same
constexpr int kLongestSuspicion = 300;         // frames; some streams heal without a key frame

}  // namespace

Decoder::Decoder(const std::filesystem::path& path, const ReadOptions& options)
    : demuxer_(path), codec_(demuxer_.make_decoder()) {
  const Size size{codec_->width, codec_->height};
  if (static_cast<std::int64_t>(size.area()) > kMostPixels) {
    throw Error("its frames of {} by {} pixels are beyond the limit of 16384 by 8640", size.width,
                size.height);
  }
  skim_ = options.skim && size.area() >= kSkimmedPixels;
  const int cores = thread_count(options.threads);
  // Skipped frames still take their turns, and the rest wait on each other, so most threads idle.
  codec_->thread_count = cores == 1 ? 1 : std::min(skim_ ? 6 * cores : cores, kMostThreads);
  codec_->max_pixels = kMostPixels;
  codec_->flags |= AV_CODEC_FLAG_COPY_OPAQUE;
  check(avcodec_open2(codec_.get(), nullptr, nullptr), "its video cannot be decoded");
}

void Decoder::skip_to(double time) {
  demuxer_.skip_to(time);
  awaiting_key_ = true;
}

Owned<AVFrame> Decoder::next() {
  auto frame = own(av_frame_alloc());
  while (true) {
    const int status = avcodec_receive_frame(codec_.get(), frame.get());
    if (status >= 0) break;
    if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
    if (status == AVERROR_EOF || (status == AVERROR(EAGAIN) && drained_)) return nullptr;
    if (status == AVERROR(EAGAIN)) {
      feed();
    } else {
      lost_packet_ = true;
    }
  }
  flag_damage(*frame);
  return frame;
}

void Decoder::feed() {
  auto packet = demuxer_.read();
  while (packet && awaiting_key_ && !(packet->flags & AV_PKT_FLAG_KEY)) packet = demuxer_.read();
  awaiting_key_ = false;
  drained_ = !packet;
  if (packet) {
    if (packet->pts != AV_NOPTS_VALUE && !(packet->flags & AV_PKT_FLAG_DISCARD)) {
      end_of_packets_ = std::max(end_of_packets_, demuxer_.seconds(packet->pts + packet->duration));
    }
    if (packet->flags & AV_PKT_FLAG_CORRUPT) packet->opaque = this;  // a mark that its frame keeps
    codec_->skip_frame = may_skip(*packet) ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    ++packets_;
  }
  if (avcodec_send_packet(codec_.get(), packet.get()) < 0) lost_packet_ = true;
}

bool Decoder::may_skip(const AVPacket& packet) const {
  // Without timestamps of their own, frames are timed by counting them.
  if (packets_ < kOpeningPackets || packet.pts == AV_NOPTS_VALUE || packet.opaque != nullptr) {
    return false;
  }
  const double interval =
      packet.duration > 0 ? demuxer_.seconds(packet.duration) : demuxer_.frame_interval();
  if (interval > kSkimmedInterval) return false;
  return skim_ || demuxer_.seconds(packet.pts) < hurry_until_;
}

// Errors before the first frame are no damage: a recording may start between two key frames.
void Decoder::flag_damage(AVFrame& frame) {
  const bool after_loss = std::exchange(lost_packet_, false) && started_;
  const bool broken = frame.opaque != nullptr || frame.decode_error_flags != 0 ||
                      (frame.flags & AV_FRAME_FLAG_CORRUPT);
  if (frame.flags & AV_FRAME_FLAG_KEY) suspect_frames_ = 0;
  if ((broken || after_loss) && suspect_frames_ == 0) suspect_frames_ = kLongestSuspicion;
  if (suspect_frames_ > 0) {
    frame.flags |= AV_FRAME_FLAG_CORRUPT;
    --suspect_frames_;
  }
  started_ = true;
}

}  // namespace quadrat::video
