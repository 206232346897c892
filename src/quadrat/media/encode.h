#pragma once

#include "quadrat/base/image.h"

namespace quadrat::media {

Bytes encode_jpeg(const Image& image, int quality);

// Pixels without data become transparent.
Bytes encode_png(const Image& image);

}  // namespace quadrat::media
