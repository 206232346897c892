#pragma once

// Whole pictures to and from bytes. Each is defined beside the other users of its library.

#include "quadrat/base/image.h"

namespace quadrat::media {

Bytes encode_jpeg(const Image& image, int quality);

Image decode_jpeg(const Bytes& bytes);

// Pixels without data become transparent.
Bytes encode_png(const Image& image);

}  // namespace quadrat::media
