#include "worker/video/webp_frames.h"

#include <webp/demux.h>

#include <cstring>

namespace quadrat::video {
namespace {

WebPData data_of(const MappedFile& file) {
  return {reinterpret_cast<const std::uint8_t*>(file.bytes().data()), file.bytes().size()};
}

}  // namespace

void WebpFrames::Delete::operator()(WebPAnimDecoder* decoder) const {
  WebPAnimDecoderDelete(decoder);
}

WebpFrames::WebpFrames(const std::filesystem::path& path) : file_(path) {
  const WebPData data = data_of(file_);
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&data),
                                                                        WebPDemuxDelete);
  if (!chunks) throw Error("is a damaged or incomplete animation");
  const auto feature = [&](WebPFormatFeature which) {
    return static_cast<int>(WebPDemuxGetI(chunks.get(), which));
  };
  size_ = {feature(WEBP_FF_CANVAS_WIDTH), feature(WEBP_FF_CANVAS_HEIGHT)};
  frames_ = feature(WEBP_FF_FRAME_COUNT);
}

void WebpFrames::describe(AVStream& stream) const {
  stream.time_base = {1, 1000};
  stream.nb_frames = frames_;
  stream.codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
  stream.codecpar->codec_id = AV_CODEC_ID_RAWVIDEO;
  stream.codecpar->format = AV_PIX_FMT_RGBA;
  stream.codecpar->width = size_.width;
  stream.codecpar->height = size_.height;
}

int WebpFrames::read(AVPacket& packet) {
  if (frames_read_ == frames_) return AVERROR_EOF;
  if (!decoder_) {
    const WebPData data = data_of(file_);
    decoder_.reset(WebPAnimDecoderNew(&data, nullptr));
    if (!decoder_) return AVERROR(ENOMEM);  // the constructor has found the chunks sound
  }
  std::uint8_t* canvas = nullptr;
  int end = 0;
  if (WebPAnimDecoderGetNext(decoder_.get(), &canvas, &end) == 0) {
    frames_read_ = frames_;  // libwebp does not get past a damaged frame
    return AVERROR_INVALIDDATA;
  }
  ++frames_read_;
  if (const int status = av_new_packet(&packet, static_cast<int>(4 * size_.area())); status < 0) {
    return status;
  }
  std::memcpy(packet.data, canvas, packet.size);
  packet.flags = AV_PKT_FLAG_KEY;
  packet.duration = std::int64_t{end} - std::exchange(end_, end);
  return 0;
}

}  // namespace quadrat::video
