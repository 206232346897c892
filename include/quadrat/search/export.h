#pragma once

#include <filesystem>
#include <optional>

#include "quadrat/base/address.h"
#include "quadrat/collection/collection.h"

namespace quadrat {

struct Exported {
  Address item;  // with the range that a clip was cut to
  Size size;
  std::optional<double> duration;  // of a clip
};

// Writes an item as a still (.jpg, .png) or a clip (.mp4, .m4v, .mov, .webm), by the extension of
// `out`. The clip of a moment is the ten seconds around it, within its shot if that is known.
Exported export_item(Collection& collection, const Address& item, const std::filesystem::path& out,
                     std::optional<int> max_side = {}, const Monitor& monitor = {});

}  // namespace quadrat
