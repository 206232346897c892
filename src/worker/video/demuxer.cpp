#include "worker/video/demuxer.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <vector>

namespace quadrat::video {
namespace {

constexpr const char* kVideoFormats =
    "asf,avi,dhav,dv,flv,h264,hevc,ivf,m4v,matroska,mov,mpeg,mpegts,mpegvideo,mxf,nut,ogg,rm,wtv,"
    "yuv4mpegpipe";
constexpr const char* kSoundFormats = "aac,ac3,aiff,amr,ape,caf,flac,mp3,wav,wv";
constexpr const char* kPlaylistFormats = "concat,dash,hls,imf,sdp";
constexpr const char* kFormatsWithLandmarks = "mpeg,mpegts";
constexpr const char* kPictureBrands = "avif,crx ,heic,heix,mif1";  // of files built like an MP4

constexpr Size kLargestFrame{16384, 8640};

constexpr double kLongestPause = 60;  // seconds; a longer one in a broadcast stream is a join

int read_bytes(void* file, std::uint8_t* buffer, int size) {
  const auto count = read(static_cast<Descriptor*>(file)->get(), buffer, size);
  if (count < 0) return AVERROR(errno);
  return count == 0 ? AVERROR_EOF : static_cast<int>(count);
}

std::int64_t seek_bytes(void* file, std::int64_t offset, int whence) {
  const int descriptor = static_cast<Descriptor*>(file)->get();
  if (whence != AVSEEK_SIZE) return lseek(descriptor, offset, whence & ~AVSEEK_FORCE);
  struct stat status{};
  return fstat(descriptor, &status) == 0 ? status.st_size : AVERROR(errno);
}

int refuse_to_open(AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
  return AVERROR(EPERM);
}

// Takes the place of FFmpeg's log. Some demuxers skip damage and tell only the log.
void note_damage(void* source, int level, const char*, va_list) {
  if (source == nullptr || level > AV_LOG_ERROR) return;
  if (*static_cast<const AVClass**>(source) != avformat_get_class()) return;
  if (void* damaged = static_cast<AVFormatContext*>(source)->opaque) {
    *static_cast<bool*>(damaged) = true;
  }
}

const AVInputFormat* identify(AVIOContext& io) {
  // FFmpeg recognises an HLS playlist only under such a name, and videos under any.
  const AVInputFormat* format = nullptr;
  unless_out_of_memory(av_probe_input_buffer2(&io, &format, "file.m3u8", nullptr, 0, 0));
  check(io.error, "cannot be read");
  const auto is_among = [&](const char* names) {
    return format != nullptr && av_match_list(format->name, names, ',') > 0;
  };
  if (is_among(kVideoFormats)) return format;
  const char* cause = "is not a picture or video in a format that quadrat reads";
  if (avio_size(&io) == 0) cause = "is empty";
  if (is_among(kSoundFormats)) cause = "holds audio but no video";
  if (is_among(kPlaylistFormats)) cause = "is a playlist, and playlists are not followed";
  throw Error("{}", cause);
}

// The first moving picture, unless the file names another as its default.
AVStream* main_video(const AVFormatContext& container) {
  const AVDictionaryEntry* brand = av_dict_get(container.metadata, "major_brand", nullptr, 0);
  if (brand != nullptr && av_match_list(brand->value, kPictureBrands, ',') > 0) {
    throw Error("is a picture that cannot be decoded");
  }
  AVStream* first = nullptr;
  bool sound = false;
  bool cover = false;
  for (AVStream* stream : std::span(container.streams, container.nb_streams)) {
    sound |= stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO) continue;
    if (stream->disposition & (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS)) {
      cover = true;
    } else if (stream->disposition & AV_DISPOSITION_DEFAULT) {
      return stream;
    } else if (first == nullptr) {
      first = stream;
    }
  }
  if (first != nullptr) return first;
  if (!sound) throw Error("holds no video");
  throw Error("holds audio{} but no video", cover ? " and cover art" : "");
}

// An AVIF lists a still of itself first.
AVStream* animated_stream(const AVFormatContext& container) {
  for (AVStream* stream : std::span(container.streams, container.nb_streams)) {
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && stream->nb_frames > 1) return stream;
  }
  return main_video(container);
}

void check_size(const AVCodecParameters& stream) {
  if (Size{stream.width, stream.height}.area() <= kLargestFrame.area()) return;
  throw Error("its frames of {} by {} pixels are beyond the limit of {} by {}", stream.width,
              stream.height, kLargestFrame.width, kLargestFrame.height);
}

// FFmpeg decodes some frames for this, so the limit on their size must hold here already.
int find_stream_info(AVFormatContext& container) {
  std::vector<AVDictionary*> options(container.nb_streams);
  for (AVDictionary*& each : options) av_dict_set_int(&each, "max_pixels", kLargestFrame.area(), 0);
  const int status = avformat_find_stream_info(&container, options.data());
  for (AVDictionary*& each : options) av_dict_free(&each);
  return status;
}

}  // namespace

Demuxer::Demuxer(const std::filesystem::path& path, std::function<void(double)> on_progress)
    : path_(path),
      on_progress_(std::move(on_progress)),
      file_(open_for_reading(path)),
      animation_(as_animation(path)) {
  av_log_set_callback(note_damage);
  if (animation_ && animation_->format == kWebpFormat) {
    open_webp();
  } else {
    open_container();
  }
  select_stream((is_animation() ? animated_stream(*container_) : main_video(*container_))->index);
  check_size(*stream_->codecpar);
}

void Demuxer::open_container() {
  constexpr int kBufferSize = 1 << 16;
  io_ = own(avio_alloc_context(static_cast<std::uint8_t*>(av_malloc(kBufferSize)), kBufferSize, 0,
                               &file_, read_bytes, nullptr, seek_bytes));
  const AVInputFormat* format =
      animation_ ? av_find_input_format(animation_->format.c_str()) : identify(*io_);

  AVFormatContext* container = own(avformat_alloc_context()).release();
  container->pb = io_.get();
  container->io_open = refuse_to_open;
  container->protocol_whitelist = av_strdup("none");
  constexpr const char* kFailure = "is a damaged or incomplete video";
  check(avformat_open_input(&container, "", format, nullptr), kFailure);  // frees on failure
  container_.reset(container);
  for (const AVStream* stream : std::span(container->streams, container->nb_streams)) {
    check_size(*stream->codecpar);
  }
  check(find_stream_info(*container), kFailure);
  container->opaque = &damaged_;
}

void Demuxer::open_webp() {
  webp_ = std::make_unique<WebpFrames>(path_);
  container_ = own(avformat_alloc_context());
  AVStream* stream = avformat_new_stream(container_.get(), nullptr);
  if (stream == nullptr) throw std::bad_alloc();
  webp_->describe(*stream);
}

bool Demuxer::is_format(const char* names) const {
  return !webp_ && av_match_list(container_->iformat->name, names, ',') > 0;
}

void Demuxer::select_stream(int index) {
  stream_ = container_->streams[index];
  first_stream_ = index;
  first_codec_ = stream_->codecpar->codec_id;
  for (AVStream* other : std::span(container_->streams, container_->nb_streams)) {
    const bool may_succeed =
        is_format("mpegts") && other->codecpar->codec_type == stream_->codecpar->codec_type;
    other->discard = other == stream_ || may_succeed ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
  }
}

bool Demuxer::select_sound() {
  const AVCodec* decoder = nullptr;
  const int index =
      av_find_best_stream(container_.get(), AVMEDIA_TYPE_AUDIO, -1, stream_->index, &decoder, 0);
  if (index >= 0) select_stream(index);
  return index >= 0;
}

double Demuxer::frame_interval() const {
  constexpr double kFastest = 1000;  // a bare stream that states no rate gets a huge one
  const double rate = av_q2d(av_guess_frame_rate(container_.get(), stream_, nullptr));
  return 1 / (rate > 0 && rate <= kFastest ? rate : 25);
}

Owned<AVCodecContext> Demuxer::make_decoder() const {
  const AVCodecID id = stream_->codecpar->codec_id;
  const AVCodec* codec = avcodec_find_decoder(id);
  if (codec == nullptr) {
    throw Error("its codec ({}) cannot be decoded", avcodec_get_name(id));
  }
  auto decoder = own(avcodec_alloc_context3(codec));
  check(avcodec_parameters_to_context(decoder.get(), stream_->codecpar), "is damaged");
  if (id != first_codec_) decoder->extradata_size = 0;  // FFmpeg keeps that of the codec before
  decoder->pkt_timebase = stream_->time_base;
  decoder->max_pixels = static_cast<std::int64_t>(kLargestFrame.area());
  return decoder;
}

Owned<AVPacket> Demuxer::read() {
  constexpr int kMostFailures = 1000;  // in a row; a demuxer may be stuck
  constexpr int kPacketsPerReport = 64;
  auto packet = own(av_packet_alloc());
  for (int failures = 0; failures < kMostFailures; av_packet_unref(packet.get())) {
    const int status = unless_out_of_memory(webp_ ? webp_->read(*packet)
                                                  : av_read_frame(container_.get(), packet.get()));
    if (io_) check(io_->error, "cannot be read");
    if (status == AVERROR_EOF) break;
    if (on_progress_ && ++packets_ % kPacketsPerReport == 0) on_progress_(fraction_read());
    if (status < 0) {
      damaged_ = true;
      ++failures;
    } else if (accept(*packet)) {
      return packet;
    }
  }
  return nullptr;
}

double Demuxer::fraction_read() const {
  if (webp_) return webp_->fraction_read();
  return std::min(1.0, static_cast<double>(avio_tell(io_.get())) / avio_size(io_.get()));
}

// Where recordings were joined, or a broadcast changes, the table of programs drops the stream and
// names another.
bool Demuxer::is_successor(const AVPacket& packet) const {
  const auto is_listed = [&](int index) {
    return av_find_program_from_stream(container_.get(), nullptr, index) != nullptr;
  };
  const int index = packet.stream_index;
  return index != stream_->index && (packet.flags & AV_PKT_FLAG_KEY) && is_format("mpegts") &&
         container_->streams[index]->codecpar->codec_type == stream_->codecpar->codec_type &&
         is_listed(index) && !is_listed(stream_->index);
}

bool Demuxer::accept(AVPacket& packet) {
  if (is_successor(packet)) stream_ = container_->streams[packet.stream_index];
  if (packet.stream_index != stream_->index || packet.size == 0) return false;
  if (resume_position_ > 0) {
    damaged_ = false;
    if (packet.pos < resume_position_) return false;
    resume_position_ = 0;
  }
  if (std::exchange(damaged_, false)) packet.flags |= AV_PKT_FLAG_CORRUPT;
  if (webp_ || is_format("apng,gif")) time_as_in_browsers(packet);
  if (clock_may_jump()) bridge_clock_jump(packet);
  return true;
}

// A frame of an animation that asks for next to no time is shown for a tenth of a second.
void Demuxer::time_as_in_browsers(AVPacket& packet) {
  if (seconds(packet.duration) < 0.0105)
    packet.duration = av_rescale_q(1, {1, 10}, stream_->time_base);
  packet.pts = packet.dts = next_dts_.value_or(0);
  next_dts_ = packet.dts + packet.duration;
}

bool Demuxer::clock_may_jump() const {
  return !webp_ && (container_->iformat->flags & AVFMT_TS_DISCONT) != 0;
}

void Demuxer::bridge_clock_jump(AVPacket& packet) {
  if (packet.dts != AV_NOPTS_VALUE) {
    const std::int64_t jump = next_dts_ ? packet.dts + clock_offset_ - *next_dts_ : 0;
    // The pieces of an Ogg each start at 0, so a jump ahead is a picture that stands still.
    const bool is_join = seconds(jump + packet.duration) < -0.1 ||
                         (seconds(jump) > kLongestPause && !is_format("ogg"));
    if (is_join) clock_offset_ -= jump;
    packet.dts += clock_offset_;
    next_dts_ = packet.dts + packet.duration;
  }
  if (packet.pts != AV_NOPTS_VALUE) packet.pts += clock_offset_;
}

Demuxer::Skipping Demuxer::skipping() const {
  // Each frame of an animation is drawn over those before it.
  if (is_animation() || (container_->iformat->flags & AVFMT_NOTIMESTAMPS))
    return Skipping::impossible;
  // Where the clock may jump, only reading from the start tells what time it is.
  return clock_may_jump() && !is_format(kFormatsWithLandmarks) ? Skipping::by_reading
                                                               : Skipping::quick;
}

void Demuxer::skip_to(double time) {
  const auto target = std::llround(time / av_q2d(stream_->time_base));
  if (is_format(kFormatsWithLandmarks)) {
    skip_by_landmarks(target);
    return;
  }
  if (!clock_may_jump() &&
      av_seek_frame(container_.get(), stream_->index, target, AVSEEK_FLAG_BACKWARD) >= 0) {
    return;
  }
  while (const auto packet = read()) {
    if (packet->dts != AV_NOPTS_VALUE && packet->dts >= target) return;
  }
}

// Moves to the last key frame before `target`, reading only what has not been read before.
void Demuxer::skip_by_landmarks(std::int64_t target) {
  constexpr double kLeastGap = 1;  // seconds
  std::vector<Landmark>& known = known_landmarks(path_, first_stream_);
  if (known.back().time <= target) {
    resume_at_last(known);
    while (const auto packet = read()) {
      if ((packet->flags & AV_PKT_FLAG_KEY) && packet->pos > known.back().position &&
          seconds(packet->pts) >= seconds(known.back().time) + kLeastGap &&
          seconds(packet->pts) < seconds(packet->dts) + kLongestPause) {
        known.push_back({packet->pos, packet->pts, clock_offset_});
      }
      if (packet->dts > target) break;
    }
  }
  resume_at_last({known.begin(), std::ranges::upper_bound(known, target, {}, &Landmark::time)});
}

// From one landmark earlier, since the first packets after a jump may get wrong timestamps.
void Demuxer::resume_at_last(std::span<const Landmark> landmarks) {
  const Landmark& run_up = landmarks[std::max<std::size_t>(landmarks.size(), 2) - 2];
  check(av_seek_frame(container_.get(), stream_->index, run_up.position, AVSEEK_FLAG_BYTE),
        "cannot be read");
  resume_position_ = landmarks.back().position;
  clock_offset_ = landmarks.back().clock_offset;
  next_dts_.reset();
}

}  // namespace quadrat::video
