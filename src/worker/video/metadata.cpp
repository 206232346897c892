#include "worker/video/metadata.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/dates.h"
#include "base/files.h"
#include "base/text.h"
#include "worker/video/ffmpeg.h"

namespace quadrat::video {
namespace {

constexpr std::int64_t kYear1904 = -2'082'844'800;  // from which QuickTime and MP4 count
constexpr std::int64_t kYear2000 = 946'684'800;
constexpr std::int64_t kDay = 86'400;

std::string_view tag(const AVFormatContext& container, const char* key) {
  const AVDictionaryEntry* entry = av_dict_get(container.metadata, key, nullptr, 0);
  return entry != nullptr ? entry->value : "";
}

// A camera whose clock was never set says New Year of 1904 or 1970, in some time zone.
bool is_unset(std::int64_t date) { return std::abs(date) < kDay || date < kYear1904 + kDay; }

// Drops the fraction and the time zone.
std::optional<std::int64_t> clock_reading(std::string_view text) {
  const auto date = parse_date(text.substr(0, std::string_view("2024-05-01T12:30:00").size()));
  return date && !is_unset(*date) ? date : std::nullopt;
}

// The content of the first box of this type among `boxes`; empty if there is none.
std::string_view find_box(std::string_view boxes, std::string_view type) {
  while (boxes.size() >= 16) {
    const std::size_t header = AV_RB32(boxes.data()) == 1 ? 16 : 8;
    std::uint64_t size = header == 16 ? AV_RB64(&boxes[8]) : AV_RB32(boxes.data());
    if (size == 0 || size > boxes.size()) size = boxes.size();
    if (size < header) break;
    if (boxes.substr(4, 4) == type) return boxes.substr(header, size - header);
    boxes.remove_prefix(size);
  }
  return {};
}

// FFmpeg takes every date of an MP4 before 1970 for the mistake of a camera that counts from 1970,
// and moves it 66 years on. Such a camera is digital, and makes the same mistake in the date of the
// last change. This gives the date of any other file that is so old, such as a scanned film.
std::optional<std::int64_t> date_before_1970(const std::filesystem::path& path) {
  const MappedFile mapped(path);
  const std::string_view file(reinterpret_cast<const char*>(mapped.bytes().data()),
                              mapped.bytes().size());
  const std::string_view header = find_box(find_box(file, "moov"), "mvhd");
  if (header.size() < 20) return std::nullopt;
  const bool is_wide = header[0] == 1;
  const auto created =
      static_cast<std::int64_t>(is_wide ? AV_RB64(&header[4]) : AV_RB32(&header[4]));
  const auto changed =
      static_cast<std::int64_t>(is_wide ? AV_RB64(&header[12]) : AV_RB32(&header[8]));
  if (created <= 0 || created >= -kYear1904) return std::nullopt;

  const auto saved = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(path));
  const std::chrono::sys_seconds from_1970{std::chrono::seconds(created - kDay)};
  const bool counts_from_1970 =
      created >= kYear2000 && from_1970 < saved && changed >= created && changed < -kYear1904;
  return counts_from_1970 ? std::nullopt : std::optional(created + kYear1904);
}

struct Signed {
  int sign;
  std::string_view digits;
};

// Removes a number from the front of the text.
Signed take_number(std::string_view& text) {
  text = trim(text);
  const int sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  text.remove_prefix(digits.size());
  return {sign, digits};
}

// The degrees are followed by so many `parts` of two digits: minutes, then seconds.
std::optional<double> angle_of(const Signed& number, int parts) {
  auto size = parse_number(number.digits);
  if (!size) return std::nullopt;
  double fraction = 0;
  for (int part = 0; part < parts; ++part) {
    const double sixtieths = std::fmod(*size, 100);
    if (sixtieths >= 60) return std::nullopt;
    fraction = (fraction + sixtieths) / 60;
    size = std::floor(*size / 100);
  }
  return number.sign * (*size + fraction);
}

}  // namespace

std::optional<std::int64_t> capture_date(const AVFormatContext& container,
                                         const std::filesystem::path& path) {
  if (const auto local = clock_reading(tag(container, "com.apple.quicktime.creationdate"))) {
    return local;
  }
  if (const auto old = date_before_1970(path)) {
    return is_unset(*old) ? std::nullopt : std::optional(local_date(*old));
  }
  for (const char* key : {"creation_time", "modification_date"}) {  // MXF has only the second
    const std::string_view text = tag(container, key);
    if (const auto date = clock_reading(text))
      return text.ends_with('Z') ? local_date(*date) : date;
  }
  return std::nullopt;
}

std::optional<Footprint> capture_place(const AVFormatContext& container) {
  for (const char* key : {"com.apple.quicktime.location.ISO6709", "location"}) {
    if (const auto point = parse_iso6709(tag(container, key))) return Footprint{.bounds = *point};
  }
  return std::nullopt;
}

std::string live_photo_id(const AVFormatContext& container) {
  return as_utf8(tag(container, "com.apple.quicktime.content.identifier"));
}

std::optional<Bounds> parse_iso6709(std::string_view text) {
  const Signed north = take_number(text);
  const Signed east = take_number(text);
  const auto before_point = static_cast<int>(split(north.digits, '.').front().size());
  const int parts = std::clamp(before_point / 2 - 1, 0, 2);
  const auto latitude = angle_of(north, parts);
  const auto longitude = angle_of(east, parts);
  if (!latitude || !longitude) return std::nullopt;
  const bool on_earth = std::abs(*latitude) <= 90 && std::abs(*longitude) <= 180;
  const bool no_fix = *latitude == 0 && *longitude == 0;
  if (!on_earth || no_fix) return std::nullopt;
  return Bounds{*longitude, *latitude, *longitude, *latitude};
}

}  // namespace quadrat::video
