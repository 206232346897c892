#include "records/frame_times.h"

#include <algorithm>

#include "quadrat/base/error.h"

namespace quadrat {

std::pair<int, int> frames_at(std::span<const Frame> frames, const Address& address) {
  const auto count = static_cast<int>(frames.size());
  if (!address.time || count <= 1) return {0, std::max(count, 1)};
  const auto started_by = [&](double time) {
    return static_cast<int>(std::ranges::upper_bound(frames, time, {}, &Frame::start) -
                            frames.begin());
  };
  const int first = std::max(started_by(*address.time + kTimeTolerance) - 1, 0);
  return {first, std::max(first + 1, address.end ? started_by(*address.end - kTimeTolerance) : 0)};
}

void check_times(const Address& address, const MediaInfo& info) {
  if (!address.time) return;
  if (info.kind != Kind::video) {
    throw UsageError(About(address.path), "is a picture, so it has no times");
  }
  if (*address.time > info.duration) {
    throw UsageError(About(to_string(address)), "lasts only {:.3f} seconds", info.duration);
  }
}

}  // namespace quadrat
