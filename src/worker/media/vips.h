#pragma once

// What every user of libvips shares. Including this header takes long, so few files do.

#include <string>
#include <vips/vips8>

#include "quadrat/base/image.h"

namespace quadrat::media {

// Starts libvips, once: silent, without a cache, and with only the loaders that quadrat needs.
void start_vips();

// The first line of what went wrong, without the name of libvips' function. Throws
// std::bad_alloc instead if memory ran out.
std::string cause_of(const vips::VError& error);

// A copy with three bands, or with a fourth for transparency if some pixels have no data.
vips::VImage to_vips(const Image& image);

// `suffix` names the format, as in ".png".
Bytes encode(const vips::VImage& image, const std::string& suffix);

}  // namespace quadrat::media
