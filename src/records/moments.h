#pragma once

// What a video shows between its key frames. Before a fixed camera, one key frame cannot stand for
// all that passes in its stretch, so it keeps the picture vectors of the other frames looked at.

#include <span>
#include <vector>

namespace quadrat {

// Where Frame::vectors holds them, packed. A picture has none, nor a video indexed by 0.1.0.
inline constexpr const char* kMomentsId = "moments/1";

struct Moment {
  double time = 0;
  std::vector<float> vector;
};

// Codes each vector's difference from `key`, the key frame's, in a byte a value: it comes back
// within about a hundredth of that difference. The result is opaque; docs/formats.md describes it.
std::vector<float> pack_moments(std::span<const Moment> moments, std::span<const float> key);

std::vector<Moment> unpack_moments(std::span<const float> packed, std::span<const float> key);

}  // namespace quadrat
