#pragma once

#include <algorithm>
#include <array>

namespace quadrat::copies {

// What each grey level of a picture becomes in a copy that was made lighter, darker or harder.
struct ToneTable {
  float operator()(float level) const {
    const int below = std::clamp(static_cast<int>(level), 0, 254);
    return levels[below] + (level - below) * (levels[below + 1] - levels[below]);
  }

  std::array<float, 256> levels{};
};

// Learns that table from the pixels of two pictures that lie on each other.
class Exposure {
 public:
  void add(float from, float to) {
    Sums& sums = by_level_[std::clamp(static_cast<int>(from), 0, 255)];
    sums = {sums.count + 1, sums.from + from, sums.to + to};
  }

  // A cubic whose slope is limited, so that it cannot make one picture out of another.
  ToneTable fit() const;

 private:
  struct Sums {
    double count = 0;
    double from = 0;
    double to = 0;
  };
  std::array<Sums, 256> by_level_{};
};

}  // namespace quadrat::copies
