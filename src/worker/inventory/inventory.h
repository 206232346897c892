#pragma once

// What a file holds besides what it shows, so that a copy which lacks any of it is known as lesser.

#include <filesystem>
#include <vector>

#include "methods/copies/merits.h"
#include "methods/copies/sound.h"
#include "quadrat/base/monitor.h"
#include "quadrat/records/record.h"

namespace quadrat::inventory {

struct OfPicture {
  copies::Holdings holdings;
  bool lossless = false;
  // False for a RAW file, a layered or a virtual picture: what these show says too little of them.
  bool is_complete = true;
};

// `info` is what opening the picture told. An animation counts as its first frame.
OfPicture of_picture(const std::filesystem::path& path, const MediaInfo& info,
                     const Monitor& monitor);

struct OfVideo {
  copies::Holdings holdings;
  std::vector<copies::Sound> sounds;
  std::uint64_t picture_digest = 0;  // of the encoded frames
};

OfVideo of_video(const std::filesystem::path& path, const Monitor& monitor);

}  // namespace quadrat::inventory
