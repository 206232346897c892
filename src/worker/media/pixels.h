#pragma once

// Moving pixels about without changing them.

#include <cstdint>

#include "quadrat/base/image.h"

namespace quadrat::media {

// What shows through transparent pixels and stands in for those without data: white.
constexpr std::uint8_t kBackground = 255;

Image blank_image(Size size);

// `region` must lie within the image.
Image crop(const Image& image, const Region& region);

// Copies `part` so that its top left lands on (x, y). What falls outside `image` is dropped.
void paste(const Image& part, int x, int y, Image& image);

// Blends four values a pixel over the background. Wholly transparent pixels have no data.
Image flatten(const std::uint8_t* rgba, Size size, std::size_t stride,
              bool is_premultiplied = false);

// Whitens the pixels without data, and drops a mask that hides none.
void settle_mask(Image& image);

// How stored pixels become upright, as one of EXIF's values 1 to 8. Any other means as stored.
class Orientation {
 public:
  Orientation() = default;
  explicit Orientation(int exif);

  static Orientation mirrored(bool left_to_right, bool top_to_bottom);

  Size upright(Size stored) const;
  Image upright(Image stored) const;
  Bytes upright(Bytes stored, Size size) const;  // of one value a pixel

  // Where a region of the upright picture is among pixels that are stored with the given size.
  Region stored(Region region, Size size) const;
  Region upright(Region region, Size size) const;  // the reverse

  bool operator==(const Orientation&) const = default;

 private:
  bool transposes_ = false;
  bool reverses_x_ = false;  // of the stored pixels
  bool reverses_y_ = false;
};

}  // namespace quadrat::media
