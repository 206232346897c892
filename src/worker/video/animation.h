#pragma once

// A GIF, PNG, WebP, AVIF or JPEG XL of several frames is read as a video.

#include <filesystem>
#include <optional>
#include <string>

namespace quadrat::video {

inline constexpr const char* kWebpFormat = "webp";

struct Animation {
  std::string format;         // the name of FFmpeg's demuxer, or kWebpFormat
  bool is_cut_short = false;  // in a way that FFmpeg does not report
};

// None for a still picture, and for any other file.
std::optional<Animation> as_animation(const std::filesystem::path& path);

inline bool is_animation(const std::filesystem::path& path) {
  return as_animation(path).has_value();
}

}  // namespace quadrat::video
