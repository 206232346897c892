#include "worker/video/sound_track.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace quadrat::video {
namespace {

constexpr int kRate = 48000;
constexpr int kChannels = 2;
constexpr double kRunUp = 0.5;           // seconds that a decoder gets to settle
constexpr int kLongestGap = 60 * kRate;  // that is filled with silence
constexpr int kDrift = kRate / 50;       // from the timestamps, that nobody hears

void keep_first_channel(AVFrame& frame) {
  const auto format = static_cast<AVSampleFormat>(frame.format);
  if (av_sample_fmt_is_planar(format) == 0) {
    check(av_frame_make_writable(&frame), "its sound cannot be decoded");
    const std::size_t size = av_get_bytes_per_sample(format);
    for (int i = 1; i < frame.nb_samples; ++i) {
      std::memmove(frame.data[0] + i * size, frame.data[0] + i * size * frame.ch_layout.nb_channels,
                   size);
    }
  }
  av_channel_layout_uninit(&frame.ch_layout);
  av_channel_layout_default(&frame.ch_layout, 1);
}

}  // namespace

SoundTrack::SoundTrack(const std::filesystem::path& source, double start, Muxer& muxer)
    : demuxer_(source), muxer_(muxer), start_(start) {
  if (!demuxer_.select_sound()) return;
  open_decoder();
  const std::int64_t first = demuxer_.stream().start_time;
  if (first != AV_NOPTS_VALUE && start - kRunUp > demuxer_.seconds(first)) {
    demuxer_.skip_to(start - kRunUp);
  }

  auto encoder = muxer.make_encoder(AVMEDIA_TYPE_AUDIO);
  encoder->sample_fmt =
      encoder->codec_id == AV_CODEC_ID_AAC ? AV_SAMPLE_FMT_FLTP : AV_SAMPLE_FMT_FLT;
  encoder->sample_rate = kRate;
  encoder->time_base = {1, kRate};
  encoder->bit_rate = 128000;
  av_channel_layout_default(&encoder->ch_layout, kChannels);
  queue_ = own(av_audio_fifo_alloc(encoder->sample_fmt, kChannels, kRate));
  track_ = muxer.add_track(std::move(encoder), "aac_coder=fast");
}

void SoundTrack::open_decoder() {
  decoder_ = demuxer_.make_decoder();
  check(avcodec_open2(decoder_.get(), nullptr, nullptr), "its sound cannot be decoded");
}

void SoundTrack::write_until(double time) {
  if (!decoder_) return;
  const int block = track_.encoder->frame_size;
  while (written_ + block <= time * kRate) {
    fill_queue(block);
    write(block);
  }
}

void SoundTrack::finish(double duration) {
  if (!decoder_) return;
  write_until(duration);
  const auto rest = static_cast<int>(std::min<std::int64_t>(
      std::llround(duration * kRate) - written_, track_.encoder->frame_size));
  if (rest > 0) {
    fill_queue(rest);
    write(rest);
  }
  muxer_.write(track_, nullptr);
}

void SoundTrack::fill_queue(int samples) {
  while (av_audio_fifo_size(queue_.get()) < samples) {
    if (!decode_more()) enqueue(*make_frame(samples));
  }
}

// A damaged packet leaves a gap, which append() fills.
bool SoundTrack::decode_more() {
  const auto packet = demuxer_.read();
  if (!packet) return false;
  if (!demuxer_.suits(*decoder_)) open_decoder();
  unless_out_of_memory(avcodec_send_packet(decoder_.get(), packet.get()));
  const auto decoded = own(av_frame_alloc());
  while (unless_out_of_memory(avcodec_receive_frame(decoder_.get(), decoded.get())) >= 0) {
    append(*decoded);
  }
  return true;
}

Owned<AVFrame> SoundTrack::to_stereo(AVFrame& decoded) {
  AVChannelLayout& layout = decoded.ch_layout;
  if (layout.order == AV_CHANNEL_ORDER_UNSPEC)
    av_channel_layout_default(&layout, layout.nb_channels);
  // swresample mixes only loudspeakers. The first channel of ambisonic sound hears all around.
  if (av_channel_layout_retype(&layout, AV_CHANNEL_ORDER_NATIVE, 0) < 0)
    keep_first_channel(decoded);

  auto converted = make_frame(0);
  int status = swr_convert_frame(resampler_.get(), converted.get(), &decoded);
  if (status == AVERROR_INPUT_CHANGED) {
    swr_close(resampler_.get());
    status = swr_convert_frame(resampler_.get(), converted.get(), &decoded);
  }
  check(status, "its sound cannot be converted");
  return converted;
}

void SoundTrack::append(AVFrame& decoded) {
  const auto converted = to_stereo(decoded);
  std::int64_t gap = 0;  // negative for samples from before the clip, or that overlap
  if (decoded.pts != AV_NOPTS_VALUE) {
    gap = std::llround((demuxer_.seconds(decoded.pts) - start_) * kRate) - written_ -
          av_audio_fifo_size(queue_.get());
  }
  const bool is_first = written_ == 0 && av_audio_fifo_size(queue_.get()) == 0;
  if (gap < -kDrift && !is_first) return;
  if (gap > (is_first ? 0 : kDrift)) enqueue(*make_frame(std::min<std::int64_t>(gap, kLongestGap)));
  enqueue(*converted);
  if (is_first && gap < 0) {
    av_audio_fifo_drain(queue_.get(), std::min<std::int64_t>(-gap, converted->nb_samples));
  }
}

void SoundTrack::enqueue(const AVFrame& frame) {
  muxer_.require(av_audio_fifo_write(queue_.get(), reinterpret_cast<void* const*>(frame.data),
                                     frame.nb_samples));
}

void SoundTrack::write(int samples) {
  const auto frame = make_frame(samples);
  muxer_.require(av_audio_fifo_read(queue_.get(), reinterpret_cast<void**>(frame->data), samples));
  frame->pts = written_;
  written_ += samples;
  muxer_.write(track_, frame.get());
}

// Silence, in the encoder's format.
Owned<AVFrame> SoundTrack::make_frame(int samples) const {
  auto frame = own(av_frame_alloc());
  frame->format = track_.encoder->sample_fmt;
  frame->sample_rate = kRate;
  frame->nb_samples = samples;
  av_channel_layout_default(&frame->ch_layout, kChannels);
  if (samples > 0) {
    muxer_.require(av_frame_get_buffer(frame.get(), 0));
    av_samples_set_silence(frame->data, 0, samples, kChannels, track_.encoder->sample_fmt);
  }
  return frame;
}

}  // namespace quadrat::video
