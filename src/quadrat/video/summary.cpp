#include "quadrat/video/summary.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <utility>

#include "quadrat/video/reader.h"
#include "quadrat/video/shots.h"

namespace quadrat::video {
namespace {

constexpr double kShortestStep = 1.0 / 32;  // seconds between the frames that are looked at

// A frame becomes a candidate at a cut, after the short interval if the picture has changed, and
// after the long one in any case.
constexpr double kShortInterval = 0.23;
constexpr double kLongInterval = 2;
constexpr float kVisibleChange = 1.5F;  // grey levels

constexpr float kLargestDisplacement = 0.62F;

// The vector notices what enters the scene. It is made not to notice that the camera has moved on
// over similar ground, which the displacement does.
float distance(const Candidate& a, const Candidate& b) {
  float squared = 0;
  for (std::size_t i = 0; i < a.vector.size(); ++i) {
    squared += (a.vector[i] - b.vector[i]) * (a.vector[i] - b.vector[i]);
  }
  return std::max(std::sqrt(squared), displacement(a.glimpse, b.glimpse) / kLargestDisplacement);
}

// Holds candidates until the shot detector has judged their frames, then hands them to the chooser.
class Summariser {
 public:
  explicit Summariser(const SummaryOptions& options)
      : options_(options), chooser_(distance, [this](const Stretch& stretch) { keep(stretch); }) {}

  void add(const Picture& picture) {
    if (last_time_ && (picture.damaged || picture.time < *last_time_ + kShortestStep)) return;
    const Glimpse glimpse = picture.glimpse();
    const bool after_cut = detector_.push(picture.time, glimpse);
    const double waited = picture.time - nominated_time_;
    if (!last_time_ || after_cut || waited >= kLongInterval ||
        (waited >= kShortInterval && difference(glimpse, nominated_) >= kVisibleChange)) {
      nominate(picture, glimpse);
    }
    last_time_ = picture.time;
    settle();
  }

  std::vector<Shot> finish(double duration) {
    detector_.finish();
    settle();
    if (!end_shot(duration)) shots_.back().end = duration;
    release_last(duration);
    return std::move(shots_);
  }

 private:
  void nominate(const Picture& picture, const Glimpse& glimpse) {
    // Midway to the candidate before, unless this frame is the first since then.
    const double step = picture.time - last_time_.value_or(0);
    const double gap = std::min(picture.time - nominated_time_, kShortInterval + step);
    Candidate candidate{
        .time = picture.time,
        .since = std::round(1000 * (picture.time - std::max(0.0, gap - step) / 2)) / 1000,
        .poor = picture.damaged,
        .glimpse = glimpse,
        .preview = picture.image(fit_within(picture.size(), options_.preview_side))};
    candidate.since = std::min(candidate.since, picture.time);
    if (options_.keep_pictures) candidate.picture = picture;
    waiting_.push_back(std::move(candidate));
    nominated_ = glimpse;
    nominated_time_ = picture.time;
  }

  void settle() {
    while (const auto verdict = detector_.pop()) {
      if (verdict->starts_shot) end_shot(verdict->time);
      if (waiting_.empty() || waiting_.front().time > verdict->time) continue;
      Candidate& candidate = waiting_.front();
      candidate.poor |= verdict->poor;
      if (!candidate.poor) candidate.vector = options_.describe(candidate.preview);
      chooser_.add(std::move(candidate));
      waiting_.pop_front();
    }
  }

  // A shot too brief to have had a candidate joins the next one.
  bool end_shot(double time) {
    if (!chooser_.end_shot(time)) return false;
    shots_.push_back({shots_.empty() ? 0 : shots_.back().end, time, std::exchange(keyframes_, {})});
    return true;
  }

  // The latest stretch is held back, since it must reach the end of the video.
  void keep(const Stretch& stretch) {
    release_last(stretch.start);
    keyframes_.push_back(stretch.key.time);
    last_stretch_ = stretch;
  }

  void release_last(double end) {
    if (!last_stretch_) return;
    last_stretch_->end = end;
    options_.on_keyframe(*last_stretch_);
  }

  const SummaryOptions& options_;
  ShotDetector detector_;
  KeyframeChooser chooser_;
  std::optional<double> last_time_;
  Glimpse nominated_;
  double nominated_time_ = 0;
  std::deque<Candidate> waiting_;
  std::optional<Stretch> last_stretch_;
  std::vector<double> keyframes_;
  std::vector<Shot> shots_;
};

}  // namespace

MediaInfo summarise(const std::filesystem::path& path, const SummaryOptions& options) {
  using Clock = std::chrono::steady_clock;
  Reader reader(path, {.threads = options.threads, .skim = true});
  Summariser summariser(options);
  Clock::time_point next_report;
  while (const auto picture = reader.next()) {
    summariser.add(*picture);
    if (options.on_progress && Clock::now() >= next_report) {
      options.on_progress(picture->time, std::max(picture->time, reader.info().duration));
      next_report = Clock::now() + std::chrono::milliseconds(200);
    }
  }
  MediaInfo info = reader.info();
  info.shots = summariser.finish(info.duration);
  return info;
}

}  // namespace quadrat::video
