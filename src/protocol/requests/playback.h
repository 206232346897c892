#pragma once

#include <filesystem>
#include <string>

#include "base/json.h"

namespace quadrat::requests {

// What a browser must know to play a video itself.
struct Playback {
  static constexpr std::string_view kName = "playback";
  std::filesystem::path path;

  struct Reply {
    double start = 0;  // the first frame's timestamp by the file's own clock, in seconds
    std::string type;  // MIME, with the codecs of picture and sound; empty if no browser reads it
  };
};

QUADRAT_DECLARE_JSON(Playback::Reply);
QUADRAT_DECLARE_JSON(Playback);

}  // namespace quadrat::requests
