#include <span>

#include "base/hash.h"
#include "worker/inventory/inventory.h"
#include "worker/inventory/tags.h"
#include "worker/video/demuxer.h"

namespace quadrat::inventory {
namespace {

using copies::Holdings;
using copies::Merit;
using video::own;

void add_tags(const AVDictionary* tags, Holdings& holdings) {
  for (const AVDictionaryEntry* tag = nullptr; (tag = av_dict_iterate(tags, tag)) != nullptr;) {
    add_text(tag->key, tag->value, holdings);
  }
}

std::uint64_t digest_of(const std::uint8_t* data, int size, std::uint64_t before) {
  return checksum(std::as_bytes(std::span(data, size)), before);
}

std::uint64_t digest_of_packets(video::Demuxer& demuxer) {
  std::uint64_t digest = 0;
  while (const auto packet = demuxer.read()) digest = digest_of(packet->data, packet->size, digest);
  return digest;
}

void listen(const AVFrame& decoded, SwrContext& resampler, copies::Sound& sound) {
  const auto mono = own(av_frame_alloc());
  mono->format = AV_SAMPLE_FMT_FLT;
  mono->sample_rate = copies::Sound::kSampleRate;
  av_channel_layout_default(&mono->ch_layout, 1);
  int status = swr_convert_frame(&resampler, mono.get(), &decoded);
  if (status == AVERROR_INPUT_CHANGED) {
    swr_close(&resampler);
    status = swr_convert_frame(&resampler, mono.get(), &decoded);
  }
  if (status < 0) return;
  sound.listen(std::span(reinterpret_cast<const float*>(mono->data[0]), mono->nb_samples));
}

// A track that cannot be decoded is known by its digest alone.
copies::Sound sound_of(video::Demuxer& demuxer) {
  copies::Sound sound;
  const AVCodecParameters& codec = *demuxer.stream().codecpar;
  sound.channels = codec.ch_layout.nb_channels;
  auto decoder = avcodec_find_decoder(codec.codec_id) != nullptr ? demuxer.make_decoder() : nullptr;
  if (decoder && avcodec_open2(decoder.get(), nullptr, nullptr) < 0) decoder.reset();
  const auto resampler = own(swr_alloc());
  const auto decoded = own(av_frame_alloc());
  while (const auto packet = demuxer.read()) {
    sound.digest = digest_of(packet->data, packet->size, sound.digest);
    sound.bytes += packet->size;
    if (!decoder) continue;
    avcodec_send_packet(decoder.get(), packet.get());
    while (avcodec_receive_frame(decoder.get(), decoded.get()) >= 0) {
      if (decoded->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
        av_channel_layout_default(&decoded->ch_layout, decoded->ch_layout.nb_channels);
      }
      listen(*decoded, *resampler, sound);
    }
  }
  return sound;
}

void add_pixel_format(const AVCodecParameters& codec, Holdings& holdings) {
  const auto* format = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(codec.format));
  if (format == nullptr) return;
  if (format->comp[0].depth > 8) holdings.amounts[Merit::depth] = format->comp[0].depth;
  if (format->flags & AV_PIX_FMT_FLAG_ALPHA) holdings.amounts[Merit::transparency] = 1;
}

}  // namespace

OfVideo of_video(const std::filesystem::path& path, const Monitor& monitor) {
  const auto on_progress = [&](double /*fraction*/) { monitor.check(); };
  video::Demuxer pictures(path, on_progress);
  OfVideo found{.picture_digest = digest_of_packets(pictures)};
  if (pictures.is_animation()) {
    found.holdings = of_picture(path, {}, monitor).holdings;
    return found;
  }

  const AVFormatContext& container = pictures.container();
  add_pixel_format(*pictures.stream().codecpar, found.holdings);
  add_tags(container.metadata, found.holdings);
  for (const AVChapter* chapter : std::span(container.chapters, container.nb_chapters)) {
    add_text("chapter", fmt::format("{:.1f}", chapter->start * av_q2d(chapter->time_base)),
             found.holdings);
    add_tags(chapter->metadata, found.holdings);
  }
  for (const AVStream* stream : std::span(container.streams, container.nb_streams)) {
    add_tags(stream->metadata, found.holdings);
    if (stream == &pictures.stream()) continue;
    video::Demuxer track(path, on_progress);
    track.select_stream(stream->index);
    const AVCodecParameters& codec = *stream->codecpar;
    if (codec.codec_type == AVMEDIA_TYPE_AUDIO) {
      found.sounds.push_back(sound_of(track));
    } else if (codec.codec_type == AVMEDIA_TYPE_ATTACHMENT) {
      found.holdings.facts[Merit::streams].insert(
          digest_of(codec.extradata, codec.extradata_size, 0));
    } else {
      found.holdings.facts[Merit::streams].insert(digest_of_packets(track));
    }
  }
  return found;
}

}  // namespace quadrat::inventory
