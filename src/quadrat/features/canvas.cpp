#include "quadrat/features/canvas.h"

#include <algorithm>
#include <utility>

namespace quadrat::features {
namespace {

// 1 where there is data and 0 elsewhere; empty if there is data everywhere.
Plane mask_of(const Image& image, Region region) {
  if (image.valid.empty()) return {};
  Plane mask(region.size());
  bool whole = true;
  for (int y = 0; y < region.height; ++y) {
    const std::uint8_t* valid =
        &image.valid[static_cast<std::size_t>(region.y + y) * image.size.width + region.x];
    whole = whole && std::find(valid, valid + region.width, 0) == valid + region.width;
    std::transform(valid, valid + region.width, mask.row(y), [](auto v) { return v != 0; });
  }
  return whole ? Plane() : std::move(mask);
}

Plane stretched(Plane plane, int side) {
  const Size square{side, side};
  return plane.empty() || plane.size() == square ? std::move(plane) : resized(plane, square);
}

}  // namespace

Canvas::Canvas(const Image& image, Region region, int side)
    : grey(side), coverage(stretched(mask_of(image, region), side)) {
  const Plane mask = coverage.empty() ? Plane() : mask_of(image, region);
  const auto channel = [&](int index) {
    Plane source = channel_of(image, region, index);
    for (std::size_t i = 0; i < mask.area(); ++i) source.data()[i] *= mask.data()[i];
    Plane plane = stretched(std::move(source), side);
    for (std::size_t i = 0; i < coverage.area(); ++i) {
      plane.data()[i] /= std::max(coverage.data()[i], 1e-6F);
    }
    return plane;
  };
  red = channel(0);
  green = channel(1);
  blue = channel(2);
  for (std::size_t i = 0; i < grey.area(); ++i) {
    grey.data()[i] = 0.299F * red.data()[i] + 0.587F * green.data()[i] + 0.114F * blue.data()[i];
  }
}

}  // namespace quadrat::features
