#include "worker/video/summary.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <utility>

#include "worker/video/reader.h"
#include "worker/video/shots.h"

namespace quadrat::video {
namespace {

// How closely frames are looked at. All times are seconds.
struct Pace {
  double shortest_step;     // between the frames that are looked at
  double short_interval;    // see below
  double shortest_stretch;  // see KeyframeChooser
  bool avoids_transitions;  // whether flashes, fades and dissolves are poor
};
constexpr Pace kOfVideo{1.0 / 32, 0.23, KeyframeChooser::kShortestStretch, true};
// Every frame of an animation may be a picture of its own.
constexpr Pace kOfAnimation{0.002, 0, 0, false};

// A frame becomes a candidate at a cut, after the short interval if the picture has changed, and
// after the long one in any case.
constexpr double kLongInterval = 2;
constexpr float kVisibleChange = 1.5F;  // grey levels

// Holds candidates until the shot detector has judged their frames, then hands them to the chooser.
class Summariser {
 public:
  Summariser(const SummaryOptions& options, const Pace& pace)
      : options_(options),
        pace_(pace),
        chooser_(
            [this](const Stretch& stretch) {
              keyframes_.push_back(stretch.key.time);
              options_.on_keyframe(stretch);
            },
            pace.shortest_stretch) {}

  void add(const Picture& picture) {
    const bool is_first = !latest_;
    if (!picture.damaged) intact_time_ = picture.time;
    if (!is_first && (awaits_repair(picture) || picture.time < latest_->time + pace_.shortest_step))
      return;
    latest_ = picture;
    passed_.push_back(picture.time);
    const Glimpse glimpse = picture.glimpse();
    const bool after_cut = detector_.push(picture.time, glimpse);
    const double waited = picture.time - nominated_time_;
    if (is_first || after_cut || waited >= kLongInterval ||
        (waited >= pace_.short_interval && difference(glimpse, nominated_) >= kVisibleChange)) {
      nominate(picture, glimpse);
    }
    settle();
  }

  std::vector<Shot> finish(double duration) {
    if (!passed_.empty()) nominate(*latest_, latest_->glimpse());  // so that the last shot has one
    detector_.finish();
    settle();
    end_shot(duration);
    return std::move(shots_);
  }

 private:
  // Damaged frames are passed over, unless the damage goes on and on.
  bool awaits_repair(const Picture& picture) const {
    constexpr double kPatience = 12;  // seconds
    return picture.damaged && picture.time < intact_time_ + kPatience;
  }

  void nominate(const Picture& picture, const Glimpse& glimpse) {
    Candidate candidate{
        .time = picture.time,
        .since = *std::ranges::lower_bound(passed_, picture.time - pace_.short_interval / 2),
        .poor = awaits_repair(picture),
        .glimpse = glimpse,
        .preview = picture.image(fit_within(picture.size(), options_.preview_side))};
    if (options_.keep_pictures) candidate.picture = picture;
    waiting_.push_back(std::move(candidate));
    nominated_ = glimpse;
    nominated_time_ = picture.time;
    passed_.clear();
  }

  void settle() {
    while (const auto verdict = detector_.pop()) {
      if (verdict->starts_shot) end_shot(verdict->time);
      if (waiting_.empty() || waiting_.front().time > verdict->time) continue;
      Candidate& candidate = waiting_.front();
      candidate.poor |= pace_.avoids_transitions ? verdict->poor : candidate.glimpse.is_blank();
      if (!candidate.poor) candidate.vector = options_.describe(candidate.preview);
      chooser_.add(std::move(candidate));
      waiting_.pop_front();
    }
  }

  // A shot too brief to have had a candidate joins the next one.
  void end_shot(double time) {
    if (!chooser_.end_shot(time)) return;
    shots_.push_back({shots_.empty() ? 0 : shots_.back().end, time, std::exchange(keyframes_, {})});
  }

  const SummaryOptions& options_;
  Pace pace_;
  ShotDetector detector_;
  KeyframeChooser chooser_;
  std::optional<Picture> latest_;
  double intact_time_ = 0;
  Glimpse nominated_;
  double nominated_time_ = 0;
  std::vector<double> passed_;  // the times of the frames since that one
  std::deque<Candidate> waiting_;
  std::vector<double> keyframes_;  // of the open shot
  std::vector<Shot> shots_;
};

}  // namespace

MediaInfo summarise(const std::filesystem::path& path, const SummaryOptions& options) {
  using Clock = std::chrono::steady_clock;
  Reader reader(path, {.threads = options.threads, .skim = true, .range = options.range});
  Summariser summariser(options, reader.is_animation() ? kOfAnimation : kOfVideo);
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
