#include "worker/video/reader.h"

#include <algorithm>
#include <cmath>

#include "worker/video/decoder.h"
#include "worker/video/metadata.h"
#include "worker/video/presenter.h"

namespace quadrat::video {
namespace {

constexpr double kRounding = 0.001;    // seconds; addresses give times to the millisecond
constexpr double kLongestVideo = 1e8;  // seconds; keeps a time that a user typed within 64 bits
constexpr double kLongestSkim = 1;     // seconds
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
    : path_(path), options_(options), decoder_(std::make_unique<Decoder>(path, options)) {
  auto first = decode();
  if (!first) throw Error("has no frame that can be decoded");
  const Demuxer& demuxer = decoder_->demuxer();
  info_ = {.kind = Kind::video,
           .size = first->size(),
           .duration = declared_duration(demuxer),
           .taken = capture_date(demuxer.container()),
           .footprint = capture_place(demuxer.container())};
  if (holds_measurements(*first->frame)) describe_measurements(*first->frame);
  upcoming_.push_back(std::move(*first));
}

Reader::~Reader() = default;

void Reader::describe_measurements(const AVFrame& first) {
  const GreyRange range(first, options_.range);
  info_.rendering = range.name();
  if (auto warning = range.warning_for(first)) info_.warnings.push_back(std::move(*warning));
}

double Reader::frame_interval() const { return decoder_->demuxer().frame_interval(); }

std::optional<Picture> Reader::next() {
  std::optional<Picture> picture;
  if (upcoming_.empty()) {
    picture = decode();
  } else {
    picture = std::move(upcoming_.front());
    upcoming_.pop_front();
  }
  if (picture) {
    note_damage(*picture);
  } else if (!std::exchange(finished_, true)) {
    finish();
  }
  return picture;
}

std::optional<Picture> Reader::decode() {
  auto frame = decoder_->next();
  if (!frame) return std::nullopt;
  const Demuxer& demuxer = decoder_->demuxer();
  if (!presenter_) {
    presenter_ = std::make_shared<Presenter>(demuxer, *frame, options_.range);
    origin_ = origin_of(demuxer, *frame);
  }
  const std::int64_t stamp = frame->best_effort_timestamp;
  const double time = stamp == AV_NOPTS_VALUE ? last_end_ : demuxer.seconds(stamp) - origin_;
  last_time_ = std::max(last_time_, to_microsecond(time));
  const double shown_for = demuxer.seconds(frame->duration);
  last_end_ = last_time_ + (shown_for >= kRounding ? shown_for : demuxer.frame_interval());
  const bool damaged = (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0;
  return Picture{last_time_, damaged, std::move(frame), presenter_};
}

void Reader::seek(double time) {
  // A seek can land after its target, or on a key frame that follows it, so back off until not.
  const bool is_near = time < 1 && last_time_ <= time && !upcoming_.empty();
  for (const double lead : {0.0, 2.0, 12.0, 60.0, time}) {
    if (is_near || restart_before(time, lead)) break;
  }
  while (auto following = decode()) {
    const bool is_later = following->time > time + kRounding;
    if (!is_later) upcoming_.clear();
    upcoming_.push_back(std::move(*following));
    if (is_later) return;
  }
  if (time > last_end_ + kRounding || upcoming_.empty()) {
    throw UsageError("ends at {:.3f} s, before {} s", last_end_, time);
  }
}

bool Reader::restart_before(double time, double lead) {
  decoder_ = std::make_unique<Decoder>(path_, options_);
  const Demuxer& demuxer = decoder_->demuxer();
  const bool from_start = lead >= time || (demuxer.container().iformat->flags & AVFMT_NOTIMESTAMPS);
  const double target = std::min(time, kLongestVideo);
  if (!from_start) decoder_->skip_to(origin_ + target - lead);
  decoder_->hurry_until(origin_ + target - 1);
  last_time_ = last_end_ = 0;
  upcoming_.clear();
  auto first = decode();
  if (!first || (!from_start && first->time > time + kRounding)) return from_start;
  upcoming_.push_back(std::move(*first));
  return true;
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
  const double unseen = options_.skim ? decoder_->end_of_packets() - origin_ - last_end_ : 0;
  const double end = to_microsecond(last_end_ + (unseen > 0 && unseen < kLongestSkim ? unseen : 0));
  if (in_damage_) report_damage(end);
  const Demuxer& demuxer = decoder_->demuxer();
  const bool promised_more = demuxer.stream().duration > 0 && info_.duration > 1.02 * end + 1;
  if (promised_more || demuxer.ended_in_damage()) {
    info_.warnings.push_back(fmt::format("cut short or damaged after {:.1f} s", end));
  }
  info_.duration = end;
}

}  // namespace quadrat::video
