#pragma once

// How much of an example some matches account for.

#include <array>
#include <optional>
#include <span>

#include "methods/landmarks/homography.h"
#include "methods/landmarks/survey.h"

namespace quadrat::landmarks {

// How many of a survey's landmarks lie among one side of the matches.
float count_among(const Survey& survey, std::span<const Match> matches, Affine Match::* side);

// As Sighting::corners. The example loses a margin in which many landmarks should have been found,
// and none was: that is the clutter around its thing. None if no camera could have such a view.
std::optional<std::array<Point, 4>> corners_seen(const Survey& example, Size picture,
                                                 std::span<const Match> matches,
                                                 const Homography& map);

}  // namespace quadrat::landmarks
