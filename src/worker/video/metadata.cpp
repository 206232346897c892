#include "worker/video/metadata.h"

#include <cmath>
#include <string>

#include "base/dates.h"
#include "worker/video/ffmpeg.h"

namespace quadrat::video {
namespace {

std::string_view tag(const AVFormatContext& container, const char* key) {
  const AVDictionaryEntry* entry = av_dict_get(container.metadata, key, nullptr, 0);
  return entry != nullptr ? entry->value : "";
}

// Drops the fraction and the time zone. A camera whose clock was never set says 1904 or 1970.
std::optional<std::int64_t> clock_reading(std::string_view text) {
  const auto date = parse_date(text.substr(0, std::string_view("2024-05-01T12:30:00").size()));
  return date > 0 ? date : std::nullopt;
}

}  // namespace

std::optional<std::int64_t> capture_date(const AVFormatContext& container) {
  if (const auto local = clock_reading(tag(container, "com.apple.quicktime.creationdate"))) {
    return local;
  }
  const std::string_view created = tag(container, "creation_time");
  const auto date = clock_reading(created);
  return date && created.ends_with('Z') ? local_date(*date) : date;
}

std::optional<Footprint> capture_place(const AVFormatContext& container) {
  for (const char* key : {"com.apple.quicktime.location.ISO6709", "location"}) {
    if (const auto point = parse_iso6709(tag(container, key))) return Footprint{.bounds = *point};
  }
  return std::nullopt;
}

std::optional<Bounds> parse_iso6709(std::string_view text) {
  const std::string terminated(text);
  char* after_latitude = nullptr;
  char* after_longitude = nullptr;
  const double latitude = av_strtod(terminated.c_str(), &after_latitude);
  const double longitude = av_strtod(after_latitude, &after_longitude);
  const bool on_earth = std::abs(latitude) <= 90 && std::abs(longitude) <= 180;
  const bool no_fix = latitude == 0 && longitude == 0;
  if (after_longitude == after_latitude || !on_earth || no_fix) return std::nullopt;
  return Bounds{longitude, latitude, longitude, latitude};
}

}  // namespace quadrat::video
