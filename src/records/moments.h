#pragma once

// What a video shows between its key frames. Before a fixed camera, one key frame cannot stand for
// all that passes in its stretch, so it keeps the picture vectors of the other frames looked at.

#include <cstdint>
#include <span>
#include <vector>

namespace quadrat {

using PackedMoments = std::vector<std::uint8_t>;  // docs/formats.md describes them

struct Moment {
  double time = 0;
  std::vector<float> vector;
};

// Codes each vector's difference from `key`, the key frame's, in a byte a value: it comes back
// within about a hundredth of that difference.
PackedMoments pack_moments(std::span<const Moment> moments, std::span<const float> key);

std::vector<Moment> unpack_moments(const PackedMoments& packed, std::span<const float> key);

}  // namespace quadrat
