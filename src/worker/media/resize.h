#pragma once

#include "quadrat/base/image.h"

namespace quadrat::media {

// A rectangle whose edges may fall inside pixels.
struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

// Scales `box` of the image to `out` with a Catmull-Rom filter, widened when reducing. Pixels
// without data add nothing to their neighbours; a result has data if half its area has.
Image resize(const Image& image, const Box& box, Size out);

Image resize(const Image& image, Size out);

// The largest size of the same shape within `frame`, which may be an enlargement.
Size scale_to_fit(Size size, Size frame);

}  // namespace quadrat::media
