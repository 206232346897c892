#pragma once

#include <filesystem>
#include <string>

namespace quadrat::video {

// What a browser must know to play a file itself.
struct Playback {
  double start = 0;  // the first frame's timestamp by the file's own clock, in seconds
  std::string type;  // MIME, with the codecs of picture and sound; empty if no browser reads it
};

Playback playback_of(const std::filesystem::path& path);

}  // namespace quadrat::video
