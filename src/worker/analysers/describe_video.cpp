#include "worker/analysers/describe_video.h"

#include <algorithm>

#include "methods/features/features.h"
#include "worker/video/reader.h"
#include "worker/video/summary.h"

namespace quadrat::analysers {
namespace {

// How far a frame's vector may lie from its key frame's. Unrelated pictures are about 1 apart.
constexpr float kCoverRadius = 0.25F;

// A frame of video, of which a reduced copy may be at hand, and may be all that is.
class FrameSource : public media::PixelSource {
 public:
  FrameSource(MediaInfo info, std::optional<video::Picture> picture, Image preview = {})
      : info_(std::move(info)), picture_(std::move(picture)), preview_(std::move(preview)) {}

  const MediaInfo& info() const override { return info_; }

  Image read(Region region, Size out) override {
    if (region == whole()) return out == preview_.size ? preview_ : picture_.value().image(out);
    if (!full_) full_ = media::source_of(picture_.value().image(info_.size));
    return full_->read(region, out);
  }

 private:
  MediaInfo info_;
  std::optional<video::Picture> picture_;
  Image preview_;
  std::unique_ptr<media::PixelSource> full_;
};

std::vector<float> in_cover_radii(const Image& preview) {
  std::vector<float> vector = features::describe_picture(preview);
  for (float& value : vector) value /= kCoverRadius;
  return vector;
}

PackedMoments packed_moments(const video::Stretch& stretch) {
  std::vector<Moment> moments = stretch.moments;
  std::vector<float> key = stretch.key.vector;
  const auto restore = [](std::vector<float>& vector) {
    for (float& value : vector) value *= kCoverRadius;
  };
  restore(key);
  for (Moment& moment : moments) restore(moment.vector);
  return pack_moments(moments, key);
}

}  // namespace

MediaInfo describe_video(const std::filesystem::path& path, const Team& team, int threads,
                         const Sink& sink) {
  double fraction = 0;
  const auto report = [&](double /*of_this_frame*/ = 0) { sink.on_progress(fraction); };
  int ordinal = 0;
  const auto describe_keyframe = [&](const video::Stretch& stretch) {
    const video::Candidate& key = stretch.key;
    FrameSource source({.size = key.picture ? key.picture->size() : key.preview.size}, key.picture,
                       key.preview);
    sink.on_frame(describe_frame(source, {key.time, stretch.start, stretch.end}, ordinal++, team,
                                 threads, {{}, sink.on_tiles, report, sink.on_landmarks}),
                  packed_moments(stretch));
  };
  const bool only_looks = team.of_frames.size() + team.of_tiles.size() == 1 && !team.of_landmarks;
  return video::summarise(path, {.threads = threads,
                                 .preview_side = features::kWorkingSide,
                                 .keep_pictures = !only_looks,
                                 .range = team.settings.range,
                                 .describe = in_cover_radii,
                                 .on_keyframe = describe_keyframe,
                                 .on_progress = [&](double done, double total) {
                                   if (total > 0) fraction = std::max(fraction, done / total);
                                   report();
                                 }});
}

MediaInfo describe_key_frames(const std::filesystem::path& path, const Team& team,
                              std::span<const double> times, int threads, const Sink& sink) {
  int ordinal = 0;
  const auto report = [&](double /*of_this_step*/) {
    sink.on_progress(1.0 * ordinal / times.size());
  };
  video::Reader reader(path,
                       {.threads = threads, .range = team.settings.range, .on_progress = report});
  for (const double time : times) {
    reader.seek(time);
    const std::optional<video::Picture> picture = reader.next();
    if (!picture) throw Error("has no frame at {:.3f} s", time);
    FrameSource source({.size = picture->size()}, picture);
    sink.on_frame(describe_frame(source, {time}, ordinal, team, threads,
                                 {{}, sink.on_tiles, report, sink.on_landmarks}),
                  {});
    ++ordinal;
    report(0);
  }
  return reader.info();
}

std::unique_ptr<media::PixelSource> open_video_frame(const std::filesystem::path& path, double time,
                                                     const ExtractSettings& settings,
                                                     const media::OpenOptions& options) {
  video::Reader reader(
      path,
      {.threads = options.threads, .range = settings.range, .on_progress = options.on_progress});
  reader.seek(time);
  MediaInfo info = reader.info();
  info.duration = std::max(info.duration, time);  // a file may claim too little, or nothing
  return std::make_unique<FrameSource>(std::move(info), reader.next());
}

}  // namespace quadrat::analysers
