#pragma once

#include <functional>
#include <future>
#include <span>

#include "quadrat/base/image.h"

namespace quadrat::media {

// Calls use(i, read(windows[i])) in order. With more than one thread, a window is used while the
// next is read. Reading stays on the caller's thread, since libvips ties its buffers to one.
inline void for_each_window(std::span<const Region> windows, int threads,
                            const std::function<Image(const Region&)>& read,
                            const std::function<void(std::size_t, const Image&)>& use) {
  std::future<void> previous;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    Image pixels = read(windows[i]);
    if (previous.valid()) previous.get();
    if (threads == 1 || i + 1 == windows.size()) {
      use(i, pixels);
    } else {
      previous = std::async(std::launch::async, use, i, std::move(pixels));
    }
  }
}

}  // namespace quadrat::media
