#include "worker/video/muxer.h"

#include "base/text.h"

namespace quadrat::video {

struct Muxer::Format {
  const char* extension;
  const char* container;
  const char* container_options;
  const char* video;
  const char* sound;
};

namespace {

// For a browser's MediaSource to join; it is too strict about WebM's order of blocks to join that.
constexpr const char* kInFragments = "movflags=+frag_keyframe+delay_moov+default_base_moof";

constexpr Muxer::Format kFormats[] = {{".mp4", "mp4", "movflags=+faststart", "libopenh264", "aac"},
                                      {".m4v", "mp4", "movflags=+faststart", "libopenh264", "aac"},
                                      {".mov", "mov", "movflags=+faststart", "libopenh264", "aac"},
                                      {".webm", "webm", "", "libvpx-vp9", "libopus"},
                                      {".m4s", "mp4", kInFragments, "libopenh264", "aac"},
                                      {".m4s_vp9", "mp4", kInFragments, "libvpx-vp9", "libopus"}};

const Muxer::Format& format_of(const std::filesystem::path& path) {
  const std::string extension = fold_case(as_utf8(path.extension().string()));
  for (const auto& format : kFormats) {
    if (extension == format.extension) return format;
  }
  throw UsageError(About(path), "the name of a clip must end in .mp4, .m4v, .mov or .webm");
}

// Calls `open` with "key=value:key=value" as FFmpeg's dictionary.
template <class Open>
int with_options(const char* text, Open open) {
  AVDictionary* options = nullptr;
  av_dict_parse_string(&options, text, "=", ":", 0);
  const int status = open(&options);
  av_dict_free(&options);
  return status;
}

}  // namespace

Muxer::Muxer(const std::filesystem::path& path)
    : path_(path), format_(format_of(path)), file_(path) {
  const std::string url = "file:" + file_.temporary_path().string();
  AVFormatContext* container = nullptr;
  require(avformat_alloc_output_context2(&container, nullptr, format_.container, url.c_str()));
  container_.reset(container);
  require(avio_open(&container->pb, url.c_str(), AVIO_FLAG_WRITE));
}

Owned<AVCodecContext> Muxer::make_encoder(AVMediaType type) const {
  const char* name = type == AVMEDIA_TYPE_VIDEO ? format_.video : format_.sound;
  const AVCodec* codec = avcodec_find_encoder_by_name(name);
  if (codec == nullptr) throw Error(About(path_), "this FFmpeg lacks the encoder {}", name);
  return own(avcodec_alloc_context3(codec));
}

Muxer::Track Muxer::add_track(Owned<AVCodecContext> encoder, const char* options) {
  if (container_->oformat->flags & AVFMT_GLOBALHEADER) {
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  }
  require(with_options(options, [&](AVDictionary** parsed) {
    return avcodec_open2(encoder.get(), nullptr, parsed);
  }));
  AVStream* stream = avformat_new_stream(container_.get(), nullptr);
  if (stream == nullptr) throw std::bad_alloc();
  stream->time_base = encoder->time_base;
  require(avcodec_parameters_from_context(stream->codecpar, encoder.get()));
  return {std::move(encoder), stream};
}

void Muxer::require(int status) const {
  if (status < 0) check(status, (path_.string() + " cannot be written").c_str());
}

void Muxer::begin() {
  require(with_options(format_.container_options, [&](AVDictionary** parsed) {
    return avformat_write_header(container_.get(), parsed);
  }));
}

void Muxer::write(const Track& track, const AVFrame* frame) {
  require(avcodec_send_frame(track.encoder.get(), frame));
  const auto packet = own(av_packet_alloc());
  while (true) {
    const int status = avcodec_receive_packet(track.encoder.get(), packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
    require(status);
    av_packet_rescale_ts(packet.get(), track.encoder->time_base, track.stream->time_base);
    packet->stream_index = track.stream->index;
    require(av_interleaved_write_frame(container_.get(), packet.get()));
  }
}

void Muxer::commit() {
  require(av_write_trailer(container_.get()));
  require(avio_closep(&container_->pb));
  file_.commit();
}

}  // namespace quadrat::video
