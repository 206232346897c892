#pragma once

#include <optional>

#include "methods/copies/pixels.h"
#include "quadrat/base/image.h"

namespace quadrat::copies {

// Refines a guess of where the first picture lies in the second. None if they do not overlap like
// copies.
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

// Where the first picture lies in the second, if at the size of thumbnails they are copies.
std::optional<Affine> place_copy(const Image& first, const Image& second, const Affine& guess);

// Whether much of a picture is one tone, as in a page, a form or a screen. Two of those may differ
// only in what no thumbnail shows.
bool is_page_like(const Image& picture);

// A finer map for two pictures that place_copy has accepted, given again within kCloseSide pixels.
// None if a spot differs. That size is enough to tell the letters of a screenshot apart.
inline constexpr int kCloseSide = 1600;
std::optional<Affine> place_up_close(const Image& first, const Image& second, const Affine& map);

}  // namespace quadrat::copies
