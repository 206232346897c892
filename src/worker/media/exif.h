#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "quadrat/records/record.h"

namespace quadrat::media {

struct Exif {
  int orientation = 1;
  std::optional<std::int64_t> taken;
  std::optional<Footprint> position;
  std::string live_photo_id;
};

// Reads from the first TIFF header in `block`, whatever precedes it. Damage reads as absence.
Exif read_exif(std::span<const std::uint8_t> block);

// "2024:05:01 12:30:00". Some phones write the hour after midnight as 24.
std::optional<std::int64_t> parse_exif_date(std::string_view text);

// An angle as GPS tags hold it.
struct GpsAngle {
  std::array<double, 3> parts;  // degrees, minutes, seconds
  char hemisphere;              // N, S, E or W
};

// None if out of range, or at the 0, 0 that a receiver without a fix writes.
std::optional<Footprint> gps_position(const GpsAngle& longitude, const GpsAngle& latitude);

}  // namespace quadrat::media
