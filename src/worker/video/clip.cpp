#include "worker/video/clip.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "worker/video/muxer.h"
#include "worker/video/reader.h"
#include "worker/video/sound_track.h"

namespace quadrat::video {
namespace {

constexpr int kTicksPerSecond = 90000;
constexpr int kLargestSide = 3840;  // OpenH264 goes little further
constexpr std::size_t kMostPixels = 4096 * 2304;
constexpr int kSmallestSide = 16;
constexpr double kBitsPerPixel = 0.2;
constexpr double kLowestBitRate = 500e3;

Size clip_size(Size video, int max_side) {
  Size size = fit_within(video, max_side > 0 ? std::min(max_side, kLargestSide) : kLargestSide);
  if (size.area() > kMostPixels) size = fit_within(size, 3072);
  const auto even = [](int side) { return std::max(kSmallestSide, side / 2 * 2); };
  return {even(size.width), even(size.height)};
}

std::int64_t ticks(double seconds) { return std::llround(seconds * kTicksPerSecond); }

class PictureTrack {
 public:
  PictureTrack(Muxer& muxer, Size size, double interval, int threads) : muxer_(muxer), size_(size) {
    const double rate = std::clamp(1 / interval, 1.0, 60.0);
    auto encoder = muxer.make_encoder(AVMEDIA_TYPE_VIDEO);
    encoder->width = size.width;
    encoder->height = size.height;
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->colorspace = AVCOL_SPC_BT709;
    encoder->color_primaries = AVCOL_PRI_BT709;
    encoder->color_trc = AVCOL_TRC_BT709;
    encoder->color_range = AVCOL_RANGE_MPEG;
    encoder->time_base = {1, kTicksPerSecond};
    encoder->framerate = av_d2q(rate, 1001);
    encoder->gop_size = static_cast<int>(2 * rate);
    // Frames that are far apart have little in common, so each needs more bits.
    encoder->bit_rate =
        std::llround(std::max(kLowestBitRate, kBitsPerPixel * size.area() * std::max(rate, 25.0)));
    encoder->thread_count = thread_count(threads);
    encoder->flags |= AV_CODEC_FLAG_FRAME_DURATION;
    track_ = muxer.add_track(std::move(encoder), "deadline=realtime:cpu-used=8:row-mt=1:qmax=36");
  }

  // Shows the picture over [from, to), in seconds of the clip.
  void write(const Picture& picture, double from, double to) {
    if (ticks(to) <= ticks(from)) return;
    const Image image = picture.image(size_);
    const auto rgb = make_frame(AV_PIX_FMT_RGB24);
    rgb->data[0] = const_cast<std::uint8_t*>(image.rgb.data());
    rgb->linesize[0] = 3 * size_.width;
    const auto frame = make_frame(AV_PIX_FMT_YUV420P);
    frame->colorspace = track_.encoder->colorspace;
    frame->color_range = track_.encoder->color_range;
    muxer_.require(sws_scale_frame(converter_.get(), frame.get(), rgb.get()));
    frame->pts = ticks(from);
    frame->duration = ticks(to) - ticks(from);
    muxer_.write(track_, frame.get());
  }

  void finish() { muxer_.write(track_, nullptr); }

 private:
  Owned<AVFrame> make_frame(AVPixelFormat format) const {
    auto frame = own(av_frame_alloc());
    frame->width = size_.width;
    frame->height = size_.height;
    frame->format = format;
    return frame;
  }

  Muxer& muxer_;
  Size size_;
  Muxer::Track track_;
  Owned<SwsContext> converter_ = own(sws_alloc_context());
};

}  // namespace

Clip export_clip(const std::filesystem::path& source, const std::filesystem::path& out,
                 const ClipOptions& options) {
  if (!(options.start < options.end)) {
    throw UsageError("a clip must end after it starts");
  }
  Muxer muxer(out);
  double done = 0;
  double total = 1;
  const auto report = [&](double /*of_the_file*/ = 0) {
    if (options.on_progress) options.on_progress(done, std::max(done, total));
  };
  Reader reader(source,
                {.threads = options.threads, .range = options.range, .on_progress = report});
  reader.seek(options.start);
  std::optional<Picture> shown = reader.next();
  std::optional<Picture> following = reader.next();
  const auto end_of_shown = [&] {
    return std::min(options.end, following ? following->time : reader.info().duration);
  };
  if (end_of_shown() <= options.start && !following) {
    throw UsageError("ends at {:.3f} s", reader.info().duration);
  }

  Clip clip{.size = clip_size(reader.info().size, options.max_side)};
  PictureTrack pictures(muxer, clip.size, reader.frame_interval(), options.threads);
  SoundTrack sound(source, reader.origin() + options.start, muxer);
  clip.has_sound = sound.exists();
  muxer.begin();
  total = std::min(options.end, reader.info().duration) - options.start;
  for (; shown && shown->time < options.end; shown = std::exchange(following, reader.next())) {
    const double until = std::max(clip.duration, end_of_shown() - options.start);
    pictures.write(*shown, std::exchange(clip.duration, until), until);
    sound.write_until(until);
    done = until;
    report();
  }
  pictures.finish();
  sound.finish(clip.duration);
  muxer.commit();
  clip.duration = static_cast<double>(ticks(clip.duration)) / kTicksPerSecond;
  return clip;
}

}  // namespace quadrat::video
