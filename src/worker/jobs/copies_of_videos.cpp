#include <algorithm>
#include <cmath>
#include <map>

#include "methods/copies/comparison.h"
#include "methods/copies/footage.h"
#include "methods/copies/weighing.h"
#include "protocol/requests/copies.h"
#include "worker/inventory/inventory.h"
#include "worker/jobs/job.h"
#include "worker/media/source.h"
#include "worker/video/reader.h"

namespace quadrat::jobs {
namespace {

using copies::Affine;
using copies::Balance;
using copies::Merit;

constexpr int kProbeSide = 160;
constexpr double kClockSlack = 0.05;  // seconds
constexpr double kWidestWindow = 1;
constexpr double kSameFrameRate = 1.05;
constexpr int kWeighedFrames = 3;

Image within(int side, const video::Picture& picture) {
  return picture.image(fit_within(picture.size(), side));
}

video::Picture frame_at(video::Reader& reader, double time) {
  reader.seek(time);
  const auto frame = reader.next();
  if (!frame) throw Error("has no frame at {:.3f} s", time);
  return *frame;
}

// Two videos, of which the one with fewer frames a second leads.
class Footage {
 public:
  Footage(const requests::VideoPair& videos, const Monitor& monitor)
      : videos_(videos), monitor_(monitor), first_(videos.path), second_(videos.other_path) {}

  double duration() const { return std::min(videos_.duration, videos_.other_duration); }

  // Between what is said of the first and what is said of the leading one, either way.
  Affine led(const Affine& map) const { return first_leads() ? map : map.inverse(); }
  Balance led(const Balance& balance) const { return first_leads() ? balance : balance.swapped(); }

  // The leading video's frame, then the other's around it, nearest first. A change of frame rate
  // moves a frame by up to one interval of the slower video.
  std::vector<video::Picture> frames_around(double time) {
    monitor_.check();
    video::Reader& slower = first_leads() ? first_ : second_;
    video::Reader& faster = first_leads() ? second_ : first_;
    std::vector frames{frame_at(slower, time)};
    const double shown = frames.front().time;
    const double window = std::min(kWidestWindow, slower.frame_interval() + kClockSlack);
    faster.seek(std::clamp(shown - window, 0.0, time));
    for (auto other = faster.next(); other && other->time <= shown + window;
         other = faster.next()) {
      frames.push_back(*other);
    }
    std::ranges::stable_sort(frames, {}, [&](auto& frame) { return std::abs(frame.time - shown); });
    return frames;
  }

  // Whether each frame of an animation agrees with what the other shows meanwhile, both within
  // `side` pixels. An animation has few frames, and any of them may be all that differs.
  using Agree = std::function<bool(Image, Image, const Affine&)>;
  bool animations_agree(const Affine& map, int side, const Agree& agree) {
    return (!first_.is_animation() || all_frames_agree(first_, second_, map, side, agree)) &&
           (!second_.is_animation() ||
            all_frames_agree(second_, first_, map.inverse(), side, agree));
  }

  Balance weigh_timing() const {
    Balance balance;
    const double interval = std::max(first_.frame_interval(), second_.frame_interval());
    const double longer = videos_.duration - videos_.other_duration;
    if (std::abs(longer) > interval + kClockSlack) {
      (longer > 0 ? balance.first : balance.second).insert(Merit::length);
    }
    if (first_.is_animation() && second_.is_animation()) return balance;  // all frames are in both
    const double slower = first_.frame_interval() / second_.frame_interval();
    if (slower > kSameFrameRate) balance.second.insert(Merit::frame_rate);
    if (1 / slower > kSameFrameRate) balance.first.insert(Merit::frame_rate);
    return balance;
  }

 private:
  bool first_leads() const { return first_.frame_interval() >= second_.frame_interval(); }

  bool all_frames_agree(video::Reader& animation, video::Reader& other, const Affine& map, int side,
                        const Agree& agree) {
    animation.seek(0);
    for (auto frame = animation.next(); frame;) {
      monitor_.check();
      const auto next = animation.next();
      const double middle = (frame->time + (next ? next->time : animation.info().duration)) / 2;
      const video::Picture shown = frame_at(other, std::min(middle, duration() - 0.001));
      if (!agree(within(side, *frame), within(side, shown), map)) return false;
      frame = next;
    }
    return true;
  }

  const requests::VideoPair& videos_;
  const Monitor& monitor_;
  video::Reader first_;
  video::Reader second_;
};

requests::CompareVideos::Reply compare_videos(const requests::CompareVideos& request,
                                              const Monitor& monitor) {
  Footage footage(request.videos, monitor);
  const auto found = copies::place_footage(request.times, [&](double time) {
    const auto frames = footage.frames_around(time);
    copies::Probe probe{within(kProbeSide, frames.front()), {}};
    for (const auto& other : std::span(frames).subspan(1)) {
      probe.others.push_back(within(kProbeSide, other));
    }
    return probe;
  });
  if (!found) return {};
  const auto agree = [](Image frame, Image other, const Affine& map) {
    return copies::agrees({std::move(frame), {std::move(other)}}, map);
  };
  const Affine map = footage.led(*found);
  if (!footage.animations_agree(map, kProbeSide, agree)) return {};
  return {map};
}

copies::Picture picture_of(const video::Picture& frame) {
  const std::shared_ptr source = media::source_of(frame.image(frame.size()));
  return {frame.size(), [source](Region region, Size out) { return source->read(region, out); }};
}

// The leading video's frame against the most alike of the other's.
Balance weigh_moment(Footage& footage, double time, const Affine& map) {
  const auto frames = footage.frames_around(time);
  const Image small = within(kProbeSide, frames.front());
  std::multimap<float, const video::Picture*> by_difference;
  for (const auto& other : std::span(frames).subspan(1)) {
    by_difference.emplace(copies::difference(small, within(kProbeSide, other), map).detail, &other);
  }
  if (by_difference.empty()) return Balance::mutual(Merit::frame_rate);
  return copies::weigh_frames(picture_of(frames.front()),
                              picture_of(*by_difference.begin()->second), map);
}

Balance weigh_videos(const requests::WeighVideos& request, const Monitor& monitor) {
  const auto first = inventory::of_video(request.videos.path, monitor);
  const auto second = inventory::of_video(request.videos.other_path, monitor);
  Balance balance = copies::weigh(first.holdings, second.holdings);
  balance.add(copies::weigh(first.sounds, second.sounds));
  if (first.picture_digest == second.picture_digest) return balance;

  Footage footage(request.videos, monitor);
  balance.add(footage.weigh_timing());
  std::vector<Balance> moments;
  for (int i = 0; i < kWeighedFrames; ++i) {
    const double time = footage.duration() * (i + 0.5) / kWeighedFrames;
    moments.push_back(footage.led(weigh_moment(footage, time, footage.led(request.map))));
  }
  balance.add(copies::majority_of(moments));
  const auto agree = [](const Image& frame, const Image& other, const Affine& map) {
    return frame.rgb == other.rgb || copies::place_up_close(frame, other, map);
  };
  if (!footage.animations_agree(request.map, copies::kCloseSide, agree)) {
    balance.add(Balance::mutual(Merit::spot));
  }
  return balance;
}

const Registration kJobs(compare_videos, weigh_videos);

}  // namespace
}  // namespace quadrat::jobs
