#pragma once

#include <optional>

#include "quadrat/base/image.h"

struct jpeg_decompress_struct;

namespace quadrat::media {

// A JPEG at an eighth of its size, from the mean (DC) of each block alone, which is as far as the
// T1 of Guldogan et al. goes. libjpeg does the same, but steps over the other coefficients one at a
// time, and holds them all in memory if the file is progressive.
//
// `header` has just been through jpeg_read_header on a file in memory. Gives none for an unusual
// layout and at any sign of damage, which leaves the file to libjpeg.
std::optional<Image> decode_block_means(const jpeg_decompress_struct& header);

}  // namespace quadrat::media
