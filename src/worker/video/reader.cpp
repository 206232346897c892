#include "worker/video/reader.h"

#include <algorithm>
#include <cmath>

#include "records/frame_times.h"
#include "worker/video/decoder.h"
#include "worker/video/metadata.h"
#include "worker/video/presenter.h"

namespace quadrat::video {
namespace {

constexpr double kRounding = 0.001;    // seconds; addresses give times to the millisecond
constexpr double kLongestVideo = 1e8;  // seconds; keeps a time that a user typed within 64 bits
constexpr double kLongestSkim = 1;     // seconds
constexpr double kRunUp = 1;  // seconds before a seek's target, from which no frame is left out
constexpr std::size_t kMostWarnings = 20;

// The first frame's timestamp, unless earlier frames were lost: a player's clock counts those.
double origin_of(const Demuxer& demuxer, const AVFrame& first) {
  const std::int64_t declared = demuxer.stream().start_time;
  if (first.best_effort_timestamp == AV_NOPTS_VALUE) return 0;
  const double decoded = demuxer.seconds(first.best_effort_timestamp);
  if (declared == AV_NOPTS_VALUE || first.pts == AV_NOPTS_VALUE) return decoded;
  return decoded - demuxer.seconds(declared) > 0.5 ? demuxer.seconds(declared) : decoded;
}

double declared_duration(const Demuxer& demuxer) {
  if (demuxer.stream().duration > 0) return demuxer.seconds(demuxer.stream().duration);
  return std::max(0.0, static_cast<double>(demuxer.container().duration) / AV_TIME_BASE);
}

double to_microsecond(double seconds) { return std::round(seconds * 1e6) / 1e6; }

}  // namespace

Reader::Reader(const std::filesystem::path& path, const ReadOptions& options)
    : path_(path), options_(options), cursor_{std::make_unique<Decoder>(path, options)} {
  if (!decode(cursor_)) throw Error("has no frame that can be decoded");
  const Picture& first = cursor_.upcoming.front();
  info_ = {.kind = Kind::video,
           .size = first.size(),
           .duration = declared_duration(demuxer()),
           .taken = capture_date(demuxer().container(), path),
           .footprint = capture_place(demuxer().container()),
           .live_photo_id = live_photo_id(demuxer().container())};
  if (holds_measurements(*first.frame)) describe_measurements(*first.frame);
}

Reader::~Reader() = default;

void Reader::describe_measurements(const AVFrame& first) {
  const GreyRange range(first, options_.range);
  info_.rendering = range.name();
  if (auto warning = range.warning_for(first)) info_.warnings.push_back(std::move(*warning));
}

const Demuxer& Reader::demuxer() const { return cursor_.decoder->demuxer(); }
bool Reader::is_animation() const { return demuxer().is_animation(); }
double Reader::frame_interval() const { return demuxer().frame_interval(); }

std::optional<Picture> Reader::next() {
  if (cursor_.upcoming.empty() && !decode(cursor_)) {
    if (!std::exchange(finished_, true)) finish();
    return std::nullopt;
  }
  shown_ = std::move(cursor_.upcoming.front());
  cursor_.upcoming.pop_front();
  note_damage(*shown_);
  return shown_;
}

// Adds a frame to those that are upcoming. False at the end.
bool Reader::decode(Cursor& cursor) {
  auto frame = cursor.decoder->next();
  if (!frame) return false;
  const Demuxer& demuxer = cursor.decoder->demuxer();
  if (!presenter_) {
    presenter_ = std::make_shared<Presenter>(demuxer, *frame, options_.range);
    origin_ = origin_of(demuxer, *frame);
  }
  const std::int64_t stamp = frame->best_effort_timestamp;
  const double time = stamp == AV_NOPTS_VALUE ? cursor.last_end : demuxer.seconds(stamp) - origin_;
  cursor.last_time = std::max(cursor.last_time, to_microsecond(time));
  const double shown_for = demuxer.seconds(frame->duration);
  cursor.last_end =
      cursor.last_time + (shown_for >= kRounding ? shown_for : demuxer.frame_interval());
  const bool damaged = (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0;
  cursor.upcoming.push_back({cursor.last_time, damaged, std::move(frame), presenter_});
  return true;
}

void Reader::seek(double time) {
  if (shown_) cursor_.upcoming.push_front(*std::exchange(shown_, std::nullopt));
  const bool is_ahead = cursor_.upcoming.front().time <= time + kRounding;
  if (!is_ahead || !is_within_reach(time)) restart_before(time, is_ahead);
  cursor_.decoder->hurry_until(origin_ + time - kRunUp);

  // Of several frames with this very time, the first is the one that summarise() looks at.
  std::deque<Picture>& upcoming = cursor_.upcoming;
  for (; std::abs(upcoming.front().time - time) > kTimeTolerance; upcoming.pop_front()) {
    if (upcoming.size() == 1 && !decode(cursor_)) {
      if (time <= cursor_.last_end + kRounding) return;
      throw UsageError("ends at {:.3f} s, before {} s", cursor_.last_end, time);
    }
    if (upcoming[1].time > time + kRounding) return;
  }
}

// Whether decoding on is likely to be quicker than skipping.
bool Reader::is_within_reach(double time) const {
  constexpr double kReach = 1.5;        // seconds that take about as long as opening the file
  constexpr double kReadingSpeed = 16;  // as a multiple of that of decoding
  const double distance = time - cursor_.last_time;
  return distance <= kReach || (demuxer().skipping() == Demuxer::Skipping::by_reading &&
                                distance <= time / kReadingSpeed);
}

// Moves to the last key frame before `time`, unless that `is_ahead` and the key frame is not.
void Reader::restart_before(double time, bool is_ahead) {
  // A skip can land after its target, or on a key frame that follows it, so back off until not.
  for (const double lead : {0.0, 2.0, 12.0, 60.0, time}) {
    const bool from_start = lead >= time || demuxer().skipping() == Demuxer::Skipping::impossible;
    if (is_ahead && (from_start || time - lead <= cursor_.last_time)) return;
    Cursor fresh{std::make_unique<Decoder>(path_, options_)};
    const double target = origin_ + std::min(time, kLongestVideo);
    if (!from_start) fresh.decoder->skip_to(target - lead);
    fresh.decoder->hurry_until(target - kRunUp);
    if (!decode(fresh) || (!from_start && fresh.last_time > time + kRounding)) continue;
    if (!is_ahead || fresh.last_time > cursor_.last_time) cursor_ = std::move(fresh);
    return;
  }
  throw Error("has no frame that can be decoded");
}

void Reader::note_damage(const Picture& picture) {
  if (in_damage_ && !picture.damaged) report_damage(picture.time);
  in_damage_ = picture.damaged;
  if (!picture.damaged) intact_until_ = picture.time;
}

void Reader::report_damage(double until) {
  if (info_.warnings.size() < kMostWarnings) {
    info_.warnings.push_back(fmt::format("damaged from {:.1f} to {:.1f} s", intact_until_, until));
  } else if (info_.warnings.size() == kMostWarnings) {
    info_.warnings.push_back(fmt::format("damaged in more places from {:.1f} s on", intact_until_));
  }
}

void Reader::finish() {
  // The last few frames may have been left out.
  const double unseen =
      options_.skim ? cursor_.decoder->end_of_packets() - origin_ - cursor_.last_end : 0;
  const double end =
      to_microsecond(cursor_.last_end + (unseen > 0 && unseen < kLongestSkim ? unseen : 0));
  if (in_damage_) report_damage(end);
  const bool promised_more = demuxer().stream().duration > 0 && info_.duration > 1.02 * end + 1;
  if (promised_more || cursor_.decoder->ended_in_damage()) {
    info_.warnings.push_back(fmt::format("cut short or damaged after {:.1f} s", end));
  }
  info_.duration = end;
}

}  // namespace quadrat::video
