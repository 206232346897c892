#pragma once

#include <optional>

#include "quadrat/base/image.h"
#include "quadrat/copies/affine.h"

namespace quadrat::copies {

// Refines a guess of where the first picture lies in the second, by the method of Lucas and Kanade,
// "An Iterative Image Registration Technique", IJCAI 1981. None if they do not overlap like copies.
std::optional<Affine> align(const Image& first, const Image& second, const Affine& guess);

// What is left between two pictures, one laid on the other at equal brightness and contrast.
struct Difference {
  float detail = 0;  // the share of the fine detail that is not in both; large if there is none
  float local = 0;   // the worst spot, in units of what compression does to such a spot
  float colour = 0;  // in levels of 255; 0 if either picture is grey

  bool is_within(const Difference& most) const {
    return detail <= most.detail && local <= most.local && colour <= most.colour;
  }
};

Difference difference(const Image& first, const Image& second, const Affine& map);

bool are_copies(const Image& first, const Image& second, const Affine& guess);

}  // namespace quadrat::copies
