#include "worker/video/decoder.h"

#include <algorithm>

#include "base/parallel.h"

namespace quadrat::video {
namespace {

constexpr std::size_t kMostPixelsInFlight = std::size_t{16} * 4096 * 2304;  // a frame a thread
constexpr int kMostThreads = 16;  // FFmpeg's decoders gain nothing from more
constexpr std::size_t kSkimmedPixels = 1280 * 720;
constexpr double kSkimmedInterval = 1.0 / 23;  // so that a cut is still placed within 0.15 s
constexpr double kLeap = 1;                    // seconds
constexpr int kOpeningPackets = 16;            // never skipped, so that the first frame is the same
constexpr int kLongestSuspicion = 300;         // frames; some streams heal without a key frame
constexpr int kMostFailures = 100;             // in a row, from one packet

int decoder_threads(int cores, Size size, bool skim) {
  if (cores == 1) return 1;
  const auto affordable = std::clamp<std::size_t>(
      kMostPixelsInFlight / std::max<std::size_t>(size.area(), 1), 1, kMostThreads);
  // Skipped frames still take their turns, and the rest wait on each other, so most threads idle.
  return std::min(skim ? 6 * cores : cores, static_cast<int>(affordable));
}

}  // namespace

Decoder::Decoder(const std::filesystem::path& path, const ReadOptions& options)
    : demuxer_(path, options.on_progress), threads_(thread_count(options.threads)) {
  const AVCodecParameters& stream = *demuxer_.stream().codecpar;
  skim_ = options.skim && !demuxer_.is_animation() &&
          Size{stream.width, stream.height}.area() >= kSkimmedPixels;
  open_codec();
}

void Decoder::open_codec() {
  codec_ = demuxer_.make_decoder();
  codec_->thread_count = decoder_threads(threads_, {codec_->width, codec_->height}, skim_);
  codec_->flags |= AV_CODEC_FLAG_COPY_OPAQUE;
  check(avcodec_open2(codec_.get(), nullptr, nullptr), "its video cannot be decoded");
  drained_ = started_ = false;
}

void Decoder::skip_to(double time) {
  demuxer_.skip_to(time);
  awaiting_key_ = true;
}

Owned<AVFrame> Decoder::next() {
  Owned<AVFrame> frame = peeked_ ? std::move(peeked_) : receive();
  if (!frame || frame->best_effort_timestamp == AV_NOPTS_VALUE) return frame;
  const double time = demuxer_.seconds(frame->best_effort_timestamp);
  if (time > last_time_ + kLeap) {
    // One damaged timestamp far in the future would hide all the frames up to then.
    peeked_ = receive();
    if (peeked_ && peeked_->best_effort_timestamp != AV_NOPTS_VALUE &&
        demuxer_.seconds(peeked_->best_effort_timestamp) < time - kLeap) {
      frame->best_effort_timestamp = peeked_->best_effort_timestamp;
    }
  }
  last_time_ = demuxer_.seconds(frame->best_effort_timestamp);
  return frame;
}

Owned<AVFrame> Decoder::receive() {
  auto frame = own(av_frame_alloc());
  for (int failures = 0;;) {
    const int status = unless_out_of_memory(avcodec_receive_frame(codec_.get(), frame.get()));
    if (status >= 0) break;
    if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) {
      lost_packet_ = true;
      if (++failures < kMostFailures) continue;  // nothing promises that a decoder moves on
    }
    if (drained_ || status == AVERROR_EOF) {
      if (!of_next_codec_) return nullptr;
      open_codec();
      awaiting_key_ = true;
    }
    feed();
    failures = 0;
  }
  flag_damage(*frame);
  return frame;
}

void Decoder::feed() {
  auto packet = of_next_codec_ ? std::move(of_next_codec_) : demuxer_.read();
  while (packet && awaiting_key_ && !(packet->flags & AV_PKT_FLAG_KEY)) packet = demuxer_.read();
  awaiting_key_ = false;
  if (packet && !demuxer_.suits(*codec_)) of_next_codec_ = std::exchange(packet, nullptr);
  drained_ = !packet;
  if (packet) {
    if (packet->pts != AV_NOPTS_VALUE && !(packet->flags & AV_PKT_FLAG_DISCARD)) {
      end_of_packets_ = std::max(
          end_of_packets_, demuxer_.seconds(packet->pts) + demuxer_.seconds(packet->duration));
    }
    if (packet->flags & AV_PKT_FLAG_CORRUPT) packet->opaque = this;  // a mark that its frame keeps
    codec_->skip_frame = may_skip(*packet) ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    ++packets_;
  }
  if (unless_out_of_memory(avcodec_send_packet(codec_.get(), packet.get())) < 0)
    lost_packet_ = true;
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
