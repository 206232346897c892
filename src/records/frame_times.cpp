#include "records/frame_times.h"

#include <algorithm>

#include "base/text.h"
#include "quadrat/base/error.h"

namespace quadrat {

std::pair<int, int> frames_at(std::span<const Frame> frames, const Address& address) {
  const auto count = static_cast<int>(frames.size());
  if (address.page) {
    return *address.page <= std::max(count, 1) ? std::pair(*address.page - 1, *address.page)
                                               : std::pair(0, 0);
  }
  if (!address.time || count <= 1) return {0, std::max(count, 1)};
  const auto started_by = [&](double time) {
    return static_cast<int>(std::ranges::upper_bound(frames, time, {}, &Frame::start) -
                            frames.begin());
  };
  const int first = std::max(started_by(*address.time + kTimeTolerance) - 1, 0);
  return {first, std::max(first + 1, address.end ? started_by(*address.end - kTimeTolerance) : 0)};
}

Address frame_address(const std::filesystem::path& path, const MediaInfo& info,
                      std::span<const Frame> frames, int frame) {
  if (info.kind == Kind::video) return {.path = path, .time = frames[frame].time};
  if (info.pages.empty()) return {.path = path};
  return {.path = path, .page = frame + 1};
}

void check_times(const Address& address, const MediaInfo& info) {
  if (address.page && info.kind == Kind::video) {
    throw UsageError(About(address.path), "is a video or an animation, so it has times, not pages");
  }
  if (const auto pages = std::max<std::ptrdiff_t>(std::ssize(info.pages), 1);
      address.page > pages) {
    throw UsageError(About(to_string(address)), "has only {}", count_of(pages, "page"));
  }
  if (!address.time) return;
  if (info.kind != Kind::video) {
    throw UsageError(About(address.path), "is a picture, so it has no times");
  }
  if (*address.time > info.duration) {
    throw UsageError(About(to_string(address)), "lasts only {:.3f} seconds", info.duration);
  }
}

}  // namespace quadrat
