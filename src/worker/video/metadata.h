#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "quadrat/records/geo.h"

struct AVFormatContext;

namespace quadrat::video {

// By the camera's clock where the file has it; else its UTC time on this machine's clock.
std::optional<std::int64_t> capture_date(const AVFormatContext& container);

std::optional<Footprint> capture_place(const AVFormatContext& container);

// A point in decimal degrees, as phones write it: "+51.5334-000.1255+026.756/".
std::optional<Bounds> parse_iso6709(std::string_view text);

}  // namespace quadrat::video
