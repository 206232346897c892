#pragma once

// What the server refuses. docs/limits.md lists the same.

#include <cstddef>
#include <cstdint>

namespace quadrat::server {

inline constexpr std::uint64_t kLargestUpload = 2'000'000'000;
inline constexpr std::uint64_t kLargestJson = 16'000'000;
inline constexpr std::size_t kMostItems = 10'000;  // of one option; `among` may have more
inline constexpr int kLargestSide = 4096;          // of a rendered picture
inline constexpr double kLongestClip = 30;         // seconds

inline constexpr int kUploadsAtOnce = 8;
inline constexpr int kConversionsAtOnce = 8;
inline constexpr std::size_t kConnectionsAtOnce = 64;  // further ones wait

}  // namespace quadrat::server
