#pragma once

// JPEG rounds the frequencies of each block of 8 × 8 pixels to multiples of a step. That lattice
// stays in the pixels, also when they are saved again more finely or without loss, and so tells
// which of two pictures was made from the other. After Fan and de Queiroz, "Identification of
// Bitmap Compression History", IEEE Transactions on Image Processing, 2003.

#include <array>
#include <optional>
#include <vector>

#include "methods/copies/pixels.h"

namespace quadrat::copies {

inline constexpr int kBlockSide = 8;

// Row by row: the levels of 8 × 8 pixels, or their frequencies.
using Block = std::array<float, std::size_t{kBlockSide} * kBlockSide>;

Block levels_in(const Channel& channel, const Region& block);

// The discrete cosine transform, scaled and centred as in JPEG.
Block spectrum_of(const Block& levels);

class Lattice {
 public:
  // The coarsest that the spectra lie on. None for a picture that was never compressed as a JPEG,
  // only very finely, or on another grid of pixels.
  static std::optional<Lattice> of(const std::vector<Block>& blocks);

  // The ratio of the steps; 1 if the two have no frequency in common.
  float coarseness_over(const Lattice& other) const;

  // Where the blocks of another picture lie, seen from the lattice's own.
  struct Fit {
    float spread = 0;  // 1 if anywhere within half a step; 0 if on the lattice as well
    float strays = 0;  // the share that would not have been rounded to the lattice's own
  };
  std::optional<Fit> fit(const std::vector<Block>& own, const std::vector<Block>& other) const;

  // How far its own blocks typically lie from it, in levels. In the JPEG that brought the lattice,
  // that is only the rounding of the pixels.
  float looseness() const { return looseness_; }

  // It is that of the picture's last encoding, not the trace of an earlier one.
  bool is_tight() const { return is_tight_; }

 private:
  Block steps_{};  // 0 where none shows
  float looseness_ = 0;
  bool is_tight_ = false;
};

}  // namespace quadrat::copies
