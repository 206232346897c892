#pragma once

// What a picture may claim of itself before it is decoded. docs/limits.md states the same.

#include <cstdint>

#include "quadrat/base/image.h"

namespace quadrat::media {

// By how much of a file its decoder holds in memory.
struct SizeLimit {
  std::uint64_t pixels;
  int side;
};
constexpr SizeLimit kHeldWhole{300'000'000, 250'000};
constexpr SizeLimit kReadInRows{2'000'000'000, 250'000};
constexpr SizeLimit kReadInWindows{100'000'000'000, 1'000'000};

// Throws unless the picture has pixels, no more than the limit, and bytes enough to show them.
void check_size(Size size, SizeLimit limit, std::uint64_t file_bytes);

// Throws if a small file would unpack to a vast number of pixels, which are then all but blank.
void check_density(std::uint64_t pixels, std::uint64_t file_bytes);

[[noreturn]] void throw_truncated();

// To be called when a library has failed that has no code for a lack of memory. Throws
// std::bad_alloc if the system has just refused memory, or has next to none to give.
void check_allocations();

}  // namespace quadrat::media
