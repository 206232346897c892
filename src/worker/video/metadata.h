#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "quadrat/records/geo.h"

struct AVFormatContext;

namespace quadrat::video {

// By the camera's clock where the file has it; else its UTC time on this machine's clock.
std::optional<std::int64_t> capture_date(const AVFormatContext& container,
                                         const std::filesystem::path& path);

std::optional<Footprint> capture_place(const AVFormatContext& container);

// As in MediaInfo.
std::string live_photo_id(const AVFormatContext& container);

// A point in degrees, as phones write it: "+51.5334-000.1255+026.756/". More digits before the
// point are minutes, and then seconds: "+5132.0-00007.5/", "+513200-0000732/".
std::optional<Bounds> parse_iso6709(std::string_view text);

}  // namespace quadrat::video
