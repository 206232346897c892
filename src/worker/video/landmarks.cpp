#include "worker/video/landmarks.h"

#include <map>
#include <tuple>

namespace quadrat::video {

std::vector<Landmark>& known_landmarks(const std::filesystem::path& path, int stream) {
  namespace fs = std::filesystem;
  using Identity = std::tuple<fs::path, fs::file_time_type, std::uintmax_t, int>;
  constexpr std::size_t kMostStreams = 64;
  thread_local std::map<Identity, std::vector<Landmark>> known;

  std::error_code ignored;  // the file is open already
  Identity identity{path, fs::last_write_time(path, ignored), fs::file_size(path, ignored), stream};
  if (known.size() >= kMostStreams && !known.contains(identity)) known.clear();
  return known.try_emplace(std::move(identity), 1).first->second;
}

}  // namespace quadrat::video
