#include "worker/video/keyframes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

namespace quadrat::video {
namespace {

constexpr std::size_t kMostMembers = 12;
constexpr std::size_t kMostMoments = 128;
constexpr std::size_t kRememberedKeys = 4;
constexpr float kEventful = 2;  // no one frame stands for a stretch that reaches this far

// Displacements.
constexpr float kSameGround = 0.35F;
constexpr float kOtherGround = 0.6F;

float distance(std::span<const float> a, std::span<const float> b) {
  const auto squared = [](float x, float y) { return (x - y) * (x - y); };
  return std::sqrt(
      std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F, std::plus(), squared));
}

// Above 1 if the look has changed or the camera has moved; vectors alone would not notice a flight
// over even ground.
float change(const Candidate& a, const Candidate& b) {
  return std::max(distance(a.vector, b.vector), displacement(a.glimpse, b.glimpse) / kSameGround);
}

// Above 1 if the camera has turned to something else.
float turn(const Candidate& a, const Candidate& b) {
  return std::min(distance(a.vector, b.vector), displacement(a.glimpse, b.glimpse) / kOtherGround);
}

struct Choice {
  std::size_t index = 0;
  float cost = std::numeric_limits<float>::infinity();
};

template <class Cost>
Choice cheapest(std::size_t first, std::size_t last, Cost cost_of) {
  Choice best{.index = first};
  for (std::size_t i = first; i < last; ++i) {
    if (const float cost = cost_of(i); cost < best.cost) best = {i, cost};
  }
  return best;
}

// The member whose farthest is nearest, and how far that is.
template <class Measure>
Choice centre(std::span<const Candidate> members, Measure measure) {
  return cheapest(0, members.size(), [&](std::size_t i) {
    float reach = 0;
    for (const Candidate& other : members) reach = std::max(reach, measure(members[i], other));
    return reach;
  });
}

}  // namespace

KeyframeChooser::KeyframeChooser(std::function<void(const Stretch&)> on_stretch,
                                 double shortest_stretch)
    : on_stretch_(std::move(on_stretch)), shortest_stretch_(shortest_stretch) {}

void KeyframeChooser::add(Candidate candidate) {
  if (candidate.poor) {
    if (!best_poor_ || candidate.glimpse.contrast() > best_poor_->glimpse.contrast()) {
      best_poor_ = std::move(candidate);
    }
    return;
  }
  const bool is_long = candidate.since - start_ >= shortest_stretch_;
  members_.push_back(std::move(candidate));
  if (centre(members_, is_long ? change : turn).cost > 1) {
    Candidate newcomer = std::move(members_.back());
    members_.pop_back();
    end_stretch(newcomer.since);
    members_.push_back(std::move(newcomer));
  }
  remember(members_.back());
  if (members_.size() > kMostMembers) drop_most_redundant();
}

// To make room, the moment goes that differs least from the one before it.
void KeyframeChooser::remember(const Candidate& candidate) {
  moments_.push_back({candidate.time, candidate.vector});
  if (moments_.size() <= kMostMoments) return;
  const Choice redundant = cheapest(1, moments_.size() - 1, [&](std::size_t i) {
    return distance(moments_[i - 1].vector, moments_[i].vector);
  });
  moments_.erase(moments_.begin() + static_cast<std::ptrdiff_t>(redundant.index));
}

bool KeyframeChooser::end_shot(double time) {
  if (members_.empty() && best_poor_) members_.push_back(std::move(*best_poor_));
  best_poor_.reset();
  if (members_.empty()) return false;
  end_stretch(time);
  recent_keys_.clear();
  return true;
}

void KeyframeChooser::end_stretch(double time) {
  Candidate& key = members_[choose_key()];
  recent_keys_.push_back(key.vector);
  if (recent_keys_.size() > kRememberedKeys) recent_keys_.pop_front();
  std::erase_if(moments_, [&](const Moment& moment) { return moment.time == key.time; });
  on_stretch_({std::move(key), std::exchange(start_, time), time, std::exchange(moments_, {})});
  members_.clear();
}

// An eventful stretch gets the frame that adds most to the key frames before it: the car that
// passes, if the empty road is known.
std::size_t KeyframeChooser::choose_key() const {
  const Choice middle = centre(members_, change);
  if (middle.cost <= kEventful) return middle.index;
  const auto left_unexplained = [&](std::size_t key) {
    float sum = 0;
    for (const Candidate& member : members_) {
      float nearest = distance(member.vector, members_[key].vector);
      for (const auto& old : recent_keys_)
        nearest = std::min(nearest, distance(member.vector, old));
      sum += nearest * nearest;
    }
    return sum;
  };
  return cheapest(0, members_.size(), left_unexplained).index;
}

// The one whose neighbours leave the smallest gap without it; never the first or the last.
void KeyframeChooser::drop_most_redundant() {
  const Choice redundant = cheapest(1, members_.size() - 1, [&](std::size_t i) {
    return change(members_[i - 1], members_[i]) + change(members_[i], members_[i + 1]);
  });
  members_.erase(members_.begin() + static_cast<std::ptrdiff_t>(redundant.index));
}

}  // namespace quadrat::video
