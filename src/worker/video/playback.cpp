#include "worker/video/playback.h"

#include <algorithm>

#include "worker/video/demuxer.h"
#include "worker/video/reader.h"

namespace quadrat::video {
namespace {

// As RFC 6381 writes it, or else FFmpeg's name, which tells a browser that it cannot decode this.
std::string codec_of(const AVStream& stream) {
  const AVCodecParameters& codec = *stream.codecpar;
  if (codec.codec_id == AV_CODEC_ID_HEVC) {  // for which FFmpeg often gives no name
    const int profile = std::clamp(codec.profile, 1, 31);
    return fmt::format("hvc1.{}.{:X}.L{}.B0", profile, 1U << profile, codec.level);
  }
  char name[64];
  AVBPrint printer;
  av_bprint_init_for_buffer(&printer, name, sizeof name);
  if (av_mime_codec_str(&codec, stream.avg_frame_rate, &printer) >= 0) return name;
  return avcodec_get_name(codec.codec_id);
}

bool fits_webm(const AVStream& stream) {
  return av_match_list(avcodec_get_name(stream.codecpar->codec_id), "vp8,vp9,av1,vorbis,opus",
                       ',') > 0;
}

std::string type_of(const std::filesystem::path& path) {
  Demuxer demuxer(path);
  if (demuxer.is_animation() || !demuxer.is_format("mov,matroska")) return {};
  std::string codecs = codec_of(demuxer.stream());
  bool is_webm = fits_webm(demuxer.stream());
  if (demuxer.select_sound()) {
    codecs += "," + codec_of(demuxer.stream());
    is_webm &= fits_webm(demuxer.stream());
  }
  const char* matroska = is_webm ? "webm" : "x-matroska";
  return fmt::format(R"(video/{}; codecs="{}")", demuxer.is_format("mov") ? "mp4" : matroska,
                     codecs);
}

}  // namespace

Playback playback_of(const std::filesystem::path& path) {
  return {Reader(path).origin(), type_of(path)};
}

}  // namespace quadrat::video
