#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "quadrat/records/record.h"

namespace quadrat::media {

struct Exif {
  int orientation = 1;
  std::optional<std::int64_t> taken;
  std::optional<Footprint> position;
};

// `block` starts with "Exif\0\0" or with the TIFF header that follows it. Damage reads as absence.
Exif read_exif(std::span<const std::uint8_t> block);

// An angle as GPS tags hold it.
struct GpsAngle {
  std::array<double, 3> parts;  // degrees, minutes, seconds
  char hemisphere;              // N, S, E or W
};

// None if out of range, or at the 0, 0 that a receiver without a fix writes.
std::optional<Footprint> gps_position(const GpsAngle& longitude, const GpsAngle& latitude);

}  // namespace quadrat::media
