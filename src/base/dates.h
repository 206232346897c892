#pragma once

// Dates are wall-clock times, counted in seconds from 1970 as if they were UTC: cameras record no
// time zone, and "taken on 1 May" means the day where the photographer stood.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace quadrat {

// A year, month, day or moment, year first: "2024", "2024-05", "2024/5/1", "2024-05-01T12:30",
// EXIF's "2024:05:01 12:30:00"; or with the month's name: "1 May 2024". Gives its first second.
std::optional<std::int64_t> parse_date(std::string_view text);

// "2024-05-01T12:30:00".
std::string format_date(std::int64_t date);

// What this machine's clock showed at a Unix time.
std::int64_t local_date(std::int64_t unix_seconds);

}  // namespace quadrat
