#pragma once

#include <vector>

#include "methods/landmarks/channel.h"

namespace quadrat::landmarks {

// A blob or a saddle. Its position and scale are in pixels, from the picture's top left corner.
struct Spot {
  Point position;
  float scale = 0;
  float contrast = 0;  // in grey levels
};

// A picture under ever more blur, on half as many pixels each way whenever the blur has doubled.
class ScaleSpace {
 public:
  struct Level {
    Channel channel;
    int step = 1;  // pixels of the picture from one of this level to the next
  };

  explicit ScaleSpace(const Channel& picture, int most_octaves = 6);

  Size size() const { return levels_.front().channel.size; }

  // The extrema of the Hessian's determinant, after Lindeberg, "Feature Detection with Automatic
  // Scale Selection", IJCV 1998.
  std::vector<Spot> spots(float least_contrast) const;

  // The one whose blur is nearest to so many pixels.
  const Level& level_for(float blur) const;

 private:
  std::vector<Level> levels_;
};

}  // namespace quadrat::landmarks
