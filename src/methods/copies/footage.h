#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "methods/copies/pixels.h"
#include "quadrat/base/image.h"

namespace quadrat::copies {

// A frame of one video, and the frames of another around the same time, nearest first.
struct Probe {
  Image frame;
  std::vector<Image> others;
};

// At most `count` of the values, from the middles of equal runs.
template <class T>
std::vector<T> evenly_chosen(const std::vector<T>& values, std::size_t count) {
  std::vector<T> chosen(std::min(count, values.size()));
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    chosen[i] = values[(2 * i + 1) * values.size() / (2 * chosen.size())];
  }
  return chosen;
}

// Whether two videos could be one, encoded twice.
bool last_equally_long(double first_seconds, double second_seconds);

// When to compare two such videos: at some of their key frames, since those show what happens in
// front of a fixed camera, and at even steps. Ascending.
std::vector<double> probe_times(std::vector<double> key_times, double duration);

// Whether the probe's frame is among its others. `map` says where it lies in them.
bool agrees(const Probe& probe, const Affine& map);

// One placement under which every probe agrees, if there is one. Stops asking at the first that
// does not.
std::optional<Affine> place_footage(std::span<const double> times,
                                    const std::function<Probe(double)>& probe_at);

}  // namespace quadrat::copies
