#include "worker/video/animation.h"

#include <algorithm>
#include <string>

#include "base/files.h"
#include "worker/video/ffmpeg.h"

namespace quadrat::video {
namespace {

bool has_at(std::string_view file, std::size_t offset, std::string_view bytes) {
  return offset <= file.size() && file.substr(offset).starts_with(bytes);
}

struct GifOutline {
  int images = 0;
  bool is_cut_short = false;
};

GifOutline outline_of_gif(std::string_view file) {
  const auto byte = [&](std::size_t at) -> unsigned {
    return at < file.size() ? static_cast<std::uint8_t>(file[at]) : 0;
  };
  const auto palette_size = [](unsigned flags) {
    return (flags & 0x80) != 0 ? 6U << (flags & 7) : 0;
  };
  constexpr unsigned kExtension = '!';
  constexpr unsigned kImage = ',';
  int images = 0;
  std::size_t at = 13 + palette_size(byte(10));
  for (; byte(at) == kExtension || byte(at) == kImage; ++at) {
    images += byte(at) == kImage ? 1 : 0;
    at += byte(at) == kImage ? 11 + palette_size(byte(at + 9)) : 2;
    while (byte(at) != 0) at += 1 + byte(at);  // the blocks of its data
  }
  return {images, at > file.size()};
}

bool png_moves(std::string_view file) {
  for (std::size_t at = 8; at + 12 <= file.size() && !has_at(file, at + 4, "IDAT");
       at += std::size_t{12} + AV_RB32(&file[at])) {
    if (has_at(file, at + 4, "acTL")) return AV_RB32(&file[at + 8]) > 1;  // the number of frames
  }
  return false;
}

bool webp_moves(std::string_view file) {
  int frames = 0;
  for (std::size_t at = 12; at + 8 <= file.size() && frames < 2;
       at += (std::size_t{9} + AV_RL32(&file[at + 4])) / 2 * 2) {
    frames += has_at(file, at, "ANMF") ? 1 : 0;
  }
  return frames > 1;
}

// Its header is packed in bits, which FFmpeg's probe unpacks.
bool jxl_moves(std::string_view file) {
  std::string head(file.substr(0, 1 << 20));
  const auto size = static_cast<int>(head.size());
  head.append(AVPROBE_PADDING_SIZE, '\0');
  const AVProbeData probe{"", reinterpret_cast<unsigned char*>(head.data()), size, nullptr};
  return av_probe_input_format(&probe, 1) == av_find_input_format("jpegxl_anim");
}

}  // namespace

std::optional<Animation> as_animation(const std::filesystem::path& path) {
  const MappedFile mapped(path);
  const std::string_view file(reinterpret_cast<const char*>(mapped.bytes().data()),
                              mapped.bytes().size());
  if (has_at(file, 0, "GIF8")) {
    const auto [images, is_cut_short] = outline_of_gif(file);
    if (images > 1) return Animation{"gif", is_cut_short};
  }
  if (has_at(file, 0, "\x89PNG") && png_moves(file)) return Animation{"apng"};
  if (has_at(file, 8, "WEBP") && webp_moves(file)) return Animation{kWebpFormat};
  if (has_at(file, 4, "ftypavis")) return Animation{"mov"};
  const bool is_jxl = has_at(file, 0, "\xFF\x0A") || has_at(file, 4, "JXL \r\n");
  if (is_jxl && jxl_moves(file)) return Animation{"jpegxl_anim"};
  return std::nullopt;
}

}  // namespace quadrat::video
