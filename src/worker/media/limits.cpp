#include "worker/media/limits.h"

#include <algorithm>
#include <cerrno>
#include <new>
#include <utility>

#include "base/text.h"
#include "quadrat/base/error.h"

namespace quadrat::media {
namespace {

constexpr std::uint64_t kHarmlessPixels = 64'000'000;
constexpr std::uint64_t kMostPixelsPerByte = 10'000;  // deflate at one bit a pixel reaches 8,256
constexpr std::size_t kSpareBytes = 64 << 20;

}  // namespace

void check_size(Size size, SizeLimit limit, std::uint64_t file_bytes) {
  if (size.width <= 0 || size.height <= 0) throw Error("it has no pixels");
  if (size.area() > limit.pixels || std::max(size.width, size.height) > limit.side) {
    throw Error(
        "{} × {} pixels is too large: the limit for this format is {} megapixels, and {} a side",
        size.width, size.height, fmt::group_digits(limit.pixels / 1'000'000),
        fmt::group_digits(limit.side));
  }
  check_density(size.area(), file_bytes);
}

void check_density(std::uint64_t pixels, std::uint64_t file_bytes) {
  if (pixels <= kHarmlessPixels || pixels / kMostPixelsPerByte <= file_bytes) return;
  throw Error("it is too large for its {}: it unpacks to {} megapixels, so it is blank or damaged",
              count_of(file_bytes, "byte"), fmt::group_digits(pixels / 1'000'000));
}

void throw_truncated() { throw Error("the file is truncated: it ends before its picture does"); }

void check_allocations() {
  if (std::exchange(errno, 0) == ENOMEM) throw std::bad_alloc();
  // errno knows nothing of a library's other threads, but what they lacked is still lacking.
  ::operator delete(::operator new(kSpareBytes));
}

}  // namespace quadrat::media
