#pragma once

// Whether one picture could have been made from another by a resampler and an encoder. To have more
// energy at high frequencies proves nothing: sharpening, grain and jagged edges add it too.

#include "methods/copies/lattice.h"

namespace quadrat::copies {

// A picture, and its supposed source on the same grid of pixels.
struct Derivation {
  const Channel& picture;
  const Channel& source;
  const Channel& aliases;  // what a crude resampler would have added to the source
};

// The factors from the source to the picture, at 1 to 4 sixteenths of a cycle a pixel. About 1
// where the source has too little to tell.
using Response = std::array<float, 4>;

struct Reproduction {
  Response response{};

  // What is left once the source is filtered to match the picture, in levels.
  float error_where_busy = 0;
  float error_where_flat = 0;
  std::optional<Lattice::Fit> fit;  // on the picture's lattice
};

// Judged in `blocks`, of which those in `unclipped` can lie on the lattice. None if they are too
// few.
std::optional<Reproduction> reproduce(const Derivation& derivation, std::vector<Region> blocks,
                                      std::vector<Region> unclipped,
                                      const std::optional<Lattice>& lattice);

}  // namespace quadrat::copies
