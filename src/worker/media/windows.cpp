#include "worker/media/windows.h"

#include <algorithm>
#include <future>

namespace quadrat::media {

std::vector<Region> cut_into_windows(const Region& region, Size block, std::size_t pixels) {
  if (region.size().area() <= pixels) return {region};
  const int left = region.x / block.width * block.width;
  const int top = region.y / block.height * block.height;
  const int columns = divide_up(region.x + region.width - left, block.width);
  const int blocks = static_cast<int>(std::max<std::size_t>(1, pixels / block.area()));
  const Size window{std::min(columns, blocks) * block.width,
                    std::max(1, blocks / columns) * block.height};
  std::vector<Region> windows;
  for (int y = top; y < region.y + region.height; y += window.height) {
    for (int x = left; x < region.x + region.width; x += window.width) {
      windows.push_back(intersection({x, y, window.width, window.height}, region));
    }
  }
  return windows;
}

void for_each_window(std::span<const Region> windows, int threads,
                     const std::function<Image(const Region&)>& read, const UseWindow& use) {
  std::future<void> previous;
  for (const Region& window : windows) {
    Image pixels = read(window);
    if (previous.valid()) previous.get();
    if (threads == 1 || &window == &windows.back()) {
      use(window, std::move(pixels));
    } else {
      previous = std::async(std::launch::async, use, window, std::move(pixels));
    }
  }
}

}  // namespace quadrat::media
