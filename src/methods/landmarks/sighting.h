#pragma once

#include <array>
#include <optional>

#include "methods/landmarks/survey.h"

namespace quadrat::landmarks {

// Where a picture shows the thing in an example.
struct Sighting {
  int landmarks = 0;  // of the example that were found there

  // Of the example, or of the part of it that is seen, clockwise from its top left. They are shares
  // of the picture's width and height, and may lie outside it.
  std::array<Point, 4> corners;
};

// An example with fewer landmarks cannot be found anywhere.
inline constexpr int kFewestLandmarks = 10;

// The best place, if enough landmarks agree on one homography. Each match is a guess at it, which
// its neighbours refine: Philbin et al., "Object Retrieval with Large Vocabularies and Fast Spatial
// Matching", CVPR 2007. Nothing is left to chance.
std::optional<Sighting> find_sighting(const Survey& example, const Survey& picture);

}  // namespace quadrat::landmarks
