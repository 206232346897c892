#pragma once

// Blocks of metadata as facts, one for each tag, so that a file with one more keyword holds all
// that the other does. Tags that only describe the encoding are left out: every save changes them.

#include <string_view>

#include "methods/copies/merits.h"

namespace quadrat::inventory {

// From "Exif\0\0", or from the TIFF header that follows it.
void add_exif(std::string_view block, copies::Holdings& holdings);

void add_xmp(std::string_view packet, copies::Holdings& holdings);

// IPTC records, bare or among Photoshop's resources.
void add_iptc(std::string_view block, copies::Holdings& holdings);

// Any but sRGB, which a file without a profile has too.
void add_profile(std::string_view icc, copies::Holdings& holdings);

// A comment, or a tag of a container.
void add_text(std::string_view name, std::string_view text, copies::Holdings& holdings);

// Each segment of a JPEG, and what follows its end: a gain map, a motion photo's clip.
void add_jpeg_segments(std::string_view file, copies::Holdings& holdings);

}  // namespace quadrat::inventory
