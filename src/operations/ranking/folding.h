#pragma once

#include <span>

#include "operations/ranking/moments.h"

namespace quadrat {

// Folds the key frames of one shot that match a query about equally well into one hit. The range of
// a hit depends on the query and on the hits above it, never on how many were asked for.
//
// Where the camera travels, a hit takes in its matching neighbours up to a few seconds away, so a
// long flight gives many hits. Where a view keeps coming back, as before a fixed camera, a picture
// may not tell one time from another, so a hit spans all the matches within a few minutes.
//
// Returns `candidate` with its range, which overlaps none of its file's `earlier` hits; nothing if
// one of those stands for it already. A picture or a page comes back as it is.
std::optional<Candidate> fold(Candidate candidate, std::span<const Candidate> earlier,
                              const MomentSearch& moments);

}  // namespace quadrat
