#pragma once

#include "methods/landmarks/homography.h"

namespace quadrat::landmarks {

// Whether a map gives a patch about the size, turn and shape that its match has.
inline bool agrees_in_shape(const Affine& map, const Match& match) {
  constexpr float kMostError = 0.6F;
  const Affine expected = map.after(match.from);
  const Affine& found = match.to;
  const auto squares = [](float a, float b, float c, float d) {
    return a * a + b * b + c * c + d * d;
  };
  return squares(expected.xx - found.xx, expected.xy - found.xy, expected.yx - found.yx,
                 expected.yy - found.yy) <
         kMostError * kMostError *
             std::min(squares(expected.xx, expected.xy, expected.yx, expected.yy),
                      squares(found.xx, found.xy, found.yx, found.yy));
}

// Whether a match lies where another's own map puts it. One patch fixes that map only roughly, so
// the tolerance grows with the distance from it.
inline bool follows(const Affine& leader_map, Point leader, const Match& match) {
  constexpr float kSlack = 0.35F;
  const float error = distance(leader_map(match.from.origin()), match.to.origin());
  return error < 2 + kSlack * distance(leader, match.to.origin()) &&
         agrees_in_shape(leader_map, match);
}

}  // namespace quadrat::landmarks
