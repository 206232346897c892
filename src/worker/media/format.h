#pragma once

#include <filesystem>

namespace quadrat::media {

enum class Format { unknown, jpeg, heif, png, tiff, pnm, webp, gif, jxl, bmp, jpeg2000, raw };

struct Identified {
  Format format = Format::unknown;
  bool may_hold_measurements = false;  // by its header; a sidecar may make a raster of others too
};

// Goes by the file's first bytes. Throws if it is empty, or if its container shows what its decoder
// would overlook or pay dearly for: a missing end, or a header that unpacks to gigabytes.
Identified identify(const std::filesystem::path& path);

}  // namespace quadrat::media
