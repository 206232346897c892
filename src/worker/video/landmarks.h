#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <vector>

namespace quadrat::video {

// A key frame in a stream that has no index. Times are ticks of the stream's clock.
struct Landmark {
  std::int64_t position = 0;  // in bytes
  std::int64_t time = std::numeric_limits<std::int64_t>::min();
  std::int64_t clock_offset = 0;  // what the joins before it have added to its timestamp
};

// Those found so far, for the caller to extend: ascending, and first the start of the file. Each
// thread remembers a few files, so that opening one moment after another reads a file only once.
// Valid until the next call.
std::vector<Landmark>& known_landmarks(const std::filesystem::path& path, int stream);

}  // namespace quadrat::video
