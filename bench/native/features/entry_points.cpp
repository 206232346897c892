// The feature code on pixels that Python has decoded.

#include <algorithm>

#include "methods/features/canvas.h"
#include "methods/features/features.h"
#include "methods/features/gabor.h"
#include "methods/features/statistics.h"

namespace {

using namespace quadrat;
using namespace quadrat::features;

Image image_of(const std::uint8_t* rgb, int width, int height) {
  const Size size{width, height};
  return {size, Bytes(rgb, rgb + 3 * size.area()), {}};
}

}  // namespace

extern "C" {

int picture_dim() { return picture_extractor().dim(); }

void picture_vector(const std::uint8_t* rgb, int width, int height, float* out) {
  std::ranges::copy(describe_picture(image_of(rgb, width, height)), out);
}

int tile_dim() { return tile_extractor(kSmallestTile).dim(); }

// `corners` holds an x and a y for each tile.
void tile_vectors(const std::uint8_t* rgb, int width, int height, const int* corners, int count,
                  int side, float* out) {
  const Image image = image_of(rgb, width, height);
  const std::size_t dim = tile_dim();
  for (int i = 0; i < count; ++i) {
    describe_tile(image, {corners[2 * i], corners[2 * i + 1], side, side}, {out + i * dim, dim});
  }
}

// The 30 means, then the 30 deviations, of each tile.
void gabor_moments(const std::uint8_t* rgb, int width, int height, const int* corners, int count,
                   int side, float* out) {
  const Image image = image_of(rgb, width, height);
  for (int i = 0; i < count; ++i, out += kFilters) {
    const Canvas canvas =
        make_canvas(image, {corners[2 * i], corners[2 * i + 1], side, side}, side);
    for (const Plane& magnitudes : gabor_magnitudes(canvas.grey, {})) {
      const auto [mean, deviation] = moments(magnitudes, {});
      out[kFilters] = deviation;
      *out++ = mean;
    }
  }
}
}
