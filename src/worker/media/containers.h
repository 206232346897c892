#pragma once

// Checks of a whole file that its decoder leaves out. Each throws Error with the cause.

#include "base/files.h"

namespace quadrat::media {

// libpng unpacks every text chunk, whether or not it is asked for.
void check_png(const MappedFile& mapped);

// The thumbnail comes first in a HEIF, so reading it alone would not notice a missing end.
void check_heif(const MappedFile& mapped);

// OpenJPEG sets a kilobyte aside for each band of each tile, before it has seen any of them.
void check_jpeg2000(const MappedFile& mapped);

// libvips reads the numbers that a PNM in text lacks as zeros.
void check_plain_pnm(const MappedFile& mapped, std::size_t values);

}  // namespace quadrat::media
