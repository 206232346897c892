#pragma once

#include <vector>

#include "methods/features/fft.h"
#include "methods/features/gabor.h"

namespace quadrat::features {

// The part of the spectrum that one filter passes. The spectrum has zero frequency at its centre
// and is transposed: its rows are horizontal frequencies.
struct Band {
  int row = 0;
  int column = 0;
  Plane gains;  // from the spectrum of the Laplacian to that of the response
};

struct GaborScale {
  Fft fft;  // of the size of its bands
  std::array<Band, kOrientations> bands;
};

// The filters' tables for pictures of one size.
struct GaborBank {
  // Made on first use, and kept.
  static const GaborBank& of_side(int side);

  Fft fft;
  std::vector<GaborScale> scales;
};

}  // namespace quadrat::features
