#pragma once

// Searching with a clip as the example.

#include "operations/ranking/moments.h"

namespace quadrat {

// Ranks files by how well they hold every one of a clip's key frames: by the mean, over those, of
// the squared distance to the file's nearest frame. `parts` has a search for each key frame.
// `depth` is raised to the most rows that any of them was asked for.
std::vector<Candidate> nearest_to_clip(std::span<MomentSearch> parts, const Limits& limits,
                                       std::size_t& depth, Pass& pass);

}  // namespace quadrat
