#pragma once

// Large pictures are read a window at a time.

#include <functional>
#include <span>
#include <vector>

#include "quadrat/base/image.h"

namespace quadrat::media {

// The most pixels that are decoded at once; a larger region is read window by window.
constexpr std::size_t kWindowPixels = std::size_t{1} << 24;

constexpr int divide_up(int length, int factor) { return (length + factor - 1) / factor; }

constexpr int round_up(int length, int factor) { return divide_up(length, factor) * factor; }

constexpr Size round_up(Size size, int factor) {
  return {round_up(size.width, factor), round_up(size.height, factor)};
}

// Covers `region`, row by row, with windows of about `pixels` pixels at most. Their edges lie at
// multiples of `block`, so a window is never smaller than that.
std::vector<Region> cut_into_windows(const Region& region, Size block,
                                     std::size_t pixels = kWindowPixels);

using UseWindow = std::function<void(const Region& window, Image pixels)>;

// Calls use(window, read(window)) in order. With more than one thread, a window is used while the
// next is read. Reading stays on the caller's thread, since libvips ties its buffers to one.
void for_each_window(std::span<const Region> windows, int threads,
                     const std::function<Image(const Region&)>& read, const UseWindow& use);

}  // namespace quadrat::media
