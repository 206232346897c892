#pragma once

// A GIF, PNG, WebP, AVIF or JPEG XL of several frames is read as a video.

#include <filesystem>
#include <string_view>

namespace quadrat::video {

inline constexpr std::string_view kWebpFormat = "webp";

// The name of FFmpeg's demuxer for the file, or kWebpFormat. Null unless it is an animation.
const char* animation_format(const std::filesystem::path& path);

inline bool is_animation(const std::filesystem::path& path) {
  return animation_format(path) != nullptr;
}

}  // namespace quadrat::video
