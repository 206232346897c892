#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "methods/copies/merits.h"

namespace quadrat::copies {

// The outline of a sound track, which outlasts encoding it again.
class Sound {
 public:
  static constexpr int kSampleRate = 8000;

  // The next samples, in one channel, from -1 to 1.
  void listen(std::span<const float> samples);

  bool is_silent() const;
  bool sounds_like(const Sound& other) const;

  std::uint64_t digest = 0;  // of the encoded track
  std::int64_t bytes = 0;
  int channels = 0;

 private:
  // Mean squares in a quarter of a second. Their ratio tells the pitch.
  struct Moment {
    float level = 0;
    float change = 0;  // from one sample to the next
  };

  bool is_within(const Sound& other) const;

  std::vector<Moment> moments_;
  std::size_t samples_ = 0;
  float last_ = 0;
};

// Merit::sound for a track that the other lacks, or has in fewer channels or bytes.
Balance weigh(std::span<const Sound> first, std::span<const Sound> second);

}  // namespace quadrat::copies
