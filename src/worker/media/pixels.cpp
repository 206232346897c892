#include "worker/media/pixels.h"

#include <algorithm>
#include <cstring>

namespace quadrat::media {
namespace {

std::size_t offset(const Image& image, int x, int y) {
  return static_cast<std::size_t>(y) * image.size.width + x;
}

// Fills `out`, row by row, with the pixels at start + x * across + y * down.
template <int kChannels>
Bytes gather(const Bytes& values, std::ptrdiff_t start, std::ptrdiff_t across, std::ptrdiff_t down,
             Size out) {
  constexpr int kStrip = 64;  // keeps a transposition's reads in the cache
  Bytes result(values.size());
  for (int left = 0; left < out.width && !values.empty(); left += kStrip) {
    const int right = std::min(out.width, left + kStrip);
    for (std::ptrdiff_t y = 0; y < out.height; ++y) {
      for (int x = left; x < right; ++x) {
        std::memcpy(&result[(y * out.width + x) * kChannels],
                    &values[(start + x * across + y * down) * kChannels], kChannels);
      }
    }
  }
  return result;
}

}  // namespace

Image blank_image(Size size) { return {size, Bytes(size.area() * 3, kBackground)}; }

Image crop(const Image& image, const Region& region) {
  Image part = blank_image(region.size());
  paste(image, -region.x, -region.y, part);
  return part;
}

void paste(const Image& part, int x, int y, Image& image) {
  const Region shared = intersection({x, y, part.size.width, part.size.height},
                                     {0, 0, image.size.width, image.size.height});
  if (!part.valid.empty() && image.valid.empty()) image.valid.assign(image.size.area(), 255);
  for (int row = shared.y; row < shared.y + shared.height; ++row) {
    const std::size_t from = offset(part, shared.x - x, row - y);
    const std::size_t to = offset(image, shared.x, row);
    std::copy_n(&part.rgb[3 * from], 3 * shared.width, &image.rgb[3 * to]);
    if (!part.valid.empty()) std::copy_n(&part.valid[from], shared.width, &image.valid[to]);
  }
}

Image flatten(const std::uint8_t* rgba, Size size, std::size_t stride, bool is_premultiplied) {
  Image image{size, Bytes(size.area() * 3), Bytes(size.area())};
  std::size_t i = 0;
  for (int y = 0; y < size.height; ++y) {
    const std::uint8_t* pixel = rgba + y * stride;
    for (int x = 0; x < size.width; ++x, ++i, pixel += 4) {
      const int alpha = pixel[3];
      image.valid[i] = alpha != 0 ? 255 : 0;
      for (int c = 0; c < 3; ++c) {
        const int own = is_premultiplied ? std::min<int>(pixel[c], alpha) * 255 : pixel[c] * alpha;
        image.rgb[3 * i + c] = (own + kBackground * (255 - alpha) + 127) / 255;
      }
    }
  }
  settle_mask(image);
  return image;
}

void settle_mask(Image& image) {
  if (image.valid.empty() || std::memchr(image.valid.data(), 0, image.valid.size()) == nullptr) {
    image.valid = Bytes();
  }
  for (std::size_t i = 0; i < image.valid.size(); ++i) {
    if (image.valid[i] == 0) std::fill_n(&image.rgb[3 * i], 3, kBackground);
  }
}

Orientation::Orientation(int exif)
    : transposes_(exif >= 5 && exif <= 8),
      reverses_x_(exif == 2 || exif == 3 || exif == 7 || exif == 8),
      reverses_y_(exif == 3 || exif == 4 || exif == 6 || exif == 7) {}

Orientation Orientation::mirrored(bool left_to_right, bool top_to_bottom) {
  Orientation orientation;
  orientation.reverses_x_ = left_to_right;
  orientation.reverses_y_ = top_to_bottom;
  return orientation;
}

Size Orientation::upright(Size stored) const {
  return transposes_ ? Size{stored.height, stored.width} : stored;
}

Image Orientation::upright(Image stored) const {
  if (!transposes_ && !reverses_x_ && !reverses_y_) return stored;
  const auto [width, height] = stored.size;
  const auto start = static_cast<std::ptrdiff_t>(
      offset(stored, reverses_x_ ? width - 1 : 0, reverses_y_ ? height - 1 : 0));
  std::ptrdiff_t across = reverses_x_ ? -1 : 1;
  std::ptrdiff_t down = reverses_y_ ? -width : width;
  if (transposes_) std::swap(across, down);
  const Size size = upright(stored.size);
  return {size, gather<3>(stored.rgb, start, across, down, size),
          gather<1>(stored.valid, start, across, down, size)};
}

Bytes Orientation::upright(Bytes stored, Size size) const {
  return upright(Image{.size = size, .valid = std::move(stored)}).valid;
}

Region Orientation::upright(Region region, Size size) const {
  region = mirrored(reverses_x_, reverses_y_).stored(region, size);
  return transposes_ ? Region{region.y, region.x, region.height, region.width} : region;
}

Region Orientation::stored(Region region, Size size) const {
  if (transposes_) region = {region.y, region.x, region.height, region.width};
  if (reverses_x_) region.x = size.width - region.x - region.width;
  if (reverses_y_) region.y = size.height - region.y - region.height;
  return region;
}

}  // namespace quadrat::media
