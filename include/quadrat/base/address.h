#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "quadrat/base/image.h"

namespace quadrat {

// The name of a picture, a page, a moment, a stretch of video or a patch, written as a W3C media
// fragment: "a.jpg", "scan.tif#page=2", "clip.mp4#t=12.5", "clip.mp4#t=10,20",
// "scene.tif#xywh=128,64,64,64".
struct Address {
  std::filesystem::path path;
  std::optional<double> time;  // seconds from the first frame
  std::optional<double> end;   // set for a range, which `time` starts
  std::optional<Region> region;
  std::optional<int> page;  // from 1

  bool operator==(const Address&) const = default;
  std::partial_ordering operator<=>(const Address& other) const {
    return std::tie(path, page, time, end, region) <=>
           std::tie(other.path, other.page, other.time, other.end, other.region);
  }
};

// The path comes back absolute. A file whose name really holds the '#' wins over a fragment.
// Throws UsageError on a malformed fragment.
Address parse_address(std::string_view text);

// Always printable UTF-8 that parse_address accepts: a path that is not becomes a file:// URI.
std::string to_string(const Address& address);

}  // namespace quadrat
