#include "methods/copies/footage.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "methods/copies/comparison.h"
#include "methods/copies/placement.h"

namespace quadrat::copies {
namespace {

constexpr double kLongestFrame = 1;  // seconds
constexpr std::size_t kMostKeyTimes = 12;
constexpr int kEvenTimes = 6;

// Video is compressed harder than pictures are, and many frames must agree.
// Any more at one spot would let a distant bird move unnoticed.
constexpr Difference kMostToPlace{.detail = 0.4F, .local = 3.5F, .colour = 10};
constexpr Difference kMostOncePlaced{std::numeric_limits<float>::infinity(), kMostToPlace.local,
                                     kMostToPlace.colour};

// From the frame that fits best: its neighbours fit too, but shifted if the camera moves.
std::optional<Affine> place(const Probe& probe) {
  if (probe.others.empty()) return std::nullopt;
  const Affine guess =
      guess_placement(sketch_of(probe.frame), sketch_of(probe.others.front())).value_or(Affine{});
  std::optional<Affine> best;
  Difference least = kMostToPlace;
  for (const Image& other : probe.others) {
    const auto map = align(probe.frame, other, guess);
    if (!map) continue;
    if (const Difference found = difference(probe.frame, other, *map); found.is_within(least)) {
      best = map;
      least.detail = found.detail;
    }
  }
  return best;
}

}  // namespace

bool agrees(const Probe& probe, const Affine& map) {
  return std::ranges::any_of(probe.others, [&](const Image& other) {
    return difference(probe.frame, other, map).is_within(kMostOncePlaced);
  });
}

bool last_equally_long(double first_seconds, double second_seconds) {
  const double shorter = std::min(first_seconds, second_seconds);
  return std::abs(first_seconds - second_seconds) <= std::min(kLongestFrame, 0.1 + shorter / 10);
}

std::vector<double> probe_times(std::vector<double> key_times, double duration) {
  std::erase_if(key_times, [&](double time) { return time >= duration; });
  std::ranges::sort(key_times);
  key_times.erase(std::ranges::unique(key_times).begin(), key_times.end());
  std::vector<double> times = evenly_chosen(key_times, kMostKeyTimes);
  for (int i = 0; i < kEvenTimes; ++i) times.push_back(duration * (i + 0.5) / kEvenTimes);
  std::ranges::sort(times);
  return times;
}

std::optional<Affine> place_footage(std::span<const double> times,
                                    const std::function<Probe(double)>& probe_at) {
  // Whole frames on each other, unless a probe shows that they lie otherwise.
  Affine map;
  bool placed = false;
  for (const double time : times) {
    const Probe probe = probe_at(time);
    if (const auto found = placed ? std::nullopt : place(probe)) {
      map = *found;
      placed = true;
    } else if (!agrees(probe, map)) {
      return std::nullopt;
    }
  }
  return placed ? std::optional(map) : std::nullopt;
}

}  // namespace quadrat::copies
