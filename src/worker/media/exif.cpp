#include "worker/media/exif.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string_view>

#include "base/dates.h"
#include "base/text.h"

namespace quadrat::media {
namespace {

class Tags {
 public:
  explicit Tags(std::span<const std::uint8_t> block) {
    Bytes marked{'E', 'x', 'i', 'f', 0, 0};
    marked.insert(marked.end(), block.begin(), block.end());
    // Otherwise libexif makes up the tags that the standard requires.
    exif_data_unset_option(data_.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(data_.get(), marked.data(), marked.size());
  }

  int number(ExifIfd directory, int tag) const {
    if (const ExifEntry* entry = find(directory, tag, EXIF_FORMAT_SHORT, 2)) {
      return exif_get_short(entry->data, order());
    }
    const ExifEntry* entry = find(directory, tag, EXIF_FORMAT_LONG, 4);
    return entry != nullptr ? exif_get_slong(entry->data, order()) : 0;
  }

  std::string_view text(ExifIfd directory, int tag) const {
    const ExifEntry* entry = find(directory, tag, EXIF_FORMAT_ASCII, 1);
    if (entry == nullptr) return {};
    const std::string_view all(reinterpret_cast<const char*>(entry->data), entry->size);
    return all.substr(0, all.find('\0'));
  }

  std::optional<GpsAngle> angle(int tag, int hemisphere_tag) const {
    const ExifEntry* entry = find(EXIF_IFD_GPS, tag, EXIF_FORMAT_RATIONAL, 24);
    const bool is_signed = entry == nullptr;  // against the standard, but some phones write them so
    if (is_signed) entry = find(EXIF_IFD_GPS, tag, EXIF_FORMAT_SRATIONAL, 24);
    if (entry == nullptr) return std::nullopt;
    const std::string_view hemisphere = text(EXIF_IFD_GPS, hemisphere_tag);
    GpsAngle angle{{}, hemisphere.empty() ? ' ' : hemisphere.front()};
    for (int i = 0; i < 3; ++i) {
      const ExifRational part = exif_get_rational(entry->data + 8 * i, order());
      const auto value = [&](ExifLong bits) {
        return is_signed ? 1.0 * static_cast<ExifSLong>(bits) : 1.0 * bits;
      };
      angle.parts[i] = part.denominator != 0 ? value(part.numerator) / value(part.denominator) : 0;
    }
    return angle;
  }

  std::span<const std::uint8_t> maker_note() const {
    const ExifEntry* entry = exif_content_get_entry(data_->ifd[EXIF_IFD_EXIF], EXIF_TAG_MAKER_NOTE);
    return entry != nullptr ? std::span(entry->data, entry->size) : std::span<std::uint8_t>();
  }

 private:
  const ExifEntry* find(ExifIfd directory, int tag, ExifFormat format, unsigned size) const {
    const ExifEntry* entry =
        exif_content_get_entry(data_->ifd[directory], static_cast<ExifTag>(tag));
    return entry != nullptr && entry->format == format && entry->size >= size ? entry : nullptr;
  }
  ExifByteOrder order() const { return exif_data_get_byte_order(data_.get()); }

  std::unique_ptr<ExifData, decltype(&exif_data_unref)> data_{exif_data_new(), exif_data_unref};
};

double degrees(const GpsAngle& angle) {
  const auto [whole, minutes, seconds] = angle.parts;
  const double size = std::abs(whole) + std::abs(minutes) / 60 + std::abs(seconds) / 3600;
  const bool is_negative =
      angle.hemisphere == 'S' || angle.hemisphere == 'W' || std::ranges::min(angle.parts) < 0;
  return is_negative ? -size : size;
}

// Apple's note is a header of 14 bytes and a big-endian directory, whose offsets count from the
// note.
std::string live_photo_id(std::span<const std::uint8_t> note) {
  constexpr int kContentIdentifier = 0x11;
  constexpr ExifByteOrder kOrder = EXIF_BYTE_ORDER_MOTOROLA;
  const std::string_view text(reinterpret_cast<const char*>(note.data()), note.size());
  if (!text.starts_with("Apple iOS") || note.size() < 16) return {};
  const std::size_t end =
      std::min<std::size_t>(note.size(), 16 + 12 * exif_get_short(&note[14], kOrder));
  for (std::size_t at = 16; at + 12 <= end; at += 12) {
    const std::size_t offset = exif_get_long(&note[at + 8], kOrder);
    if (exif_get_short(&note[at], kOrder) != kContentIdentifier || offset >= note.size()) continue;
    const std::string_view id = text.substr(offset, exif_get_long(&note[at + 4], kOrder));
    return as_utf8(id.substr(0, id.find('\0')));
  }
  return {};
}

std::span<const std::uint8_t> from_tiff_header(std::span<const std::uint8_t> block) {
  using namespace std::string_view_literals;
  const std::string_view text(reinterpret_cast<const char*>(block.data()), block.size());
  return block.subspan(std::min({text.find("II*\0"sv), text.find("MM\0*"sv), text.size()}));
}

}  // namespace

Exif read_exif(std::span<const std::uint8_t> block) {
  block = from_tiff_header(block);
  if (block.empty()) return {};
  const Tags tags(block);
  Exif exif{tags.number(EXIF_IFD_0, EXIF_TAG_ORIENTATION)};
  for (const auto& [directory, tag] : {std::pair{EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_ORIGINAL},
                                       {EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_DIGITIZED},
                                       {EXIF_IFD_0, EXIF_TAG_DATE_TIME_ORIGINAL},
                                       {EXIF_IFD_0, EXIF_TAG_DATE_TIME}}) {
    if (!exif.taken) exif.taken = parse_exif_date(tags.text(directory, tag));
  }
  const auto longitude = tags.angle(EXIF_TAG_GPS_LONGITUDE, EXIF_TAG_GPS_LONGITUDE_REF);
  const auto latitude = tags.angle(EXIF_TAG_GPS_LATITUDE, EXIF_TAG_GPS_LATITUDE_REF);
  if (longitude && latitude) exif.position = gps_position(*longitude, *latitude);
  exif.live_photo_id = live_photo_id(tags.maker_note());
  return exif;
}

std::optional<std::int64_t> parse_exif_date(std::string_view text) {
  std::string date(text);
  if (const auto hour = date.find(" 24:"); hour != std::string::npos) date.replace(hour, 3, " 00");
  return parse_date(date);
}

std::optional<Footprint> gps_position(const GpsAngle& longitude, const GpsAngle& latitude) {
  const double x = degrees(longitude);
  const double y = degrees(latitude);
  const bool on_earth = std::abs(x) <= 180 && std::abs(y) <= 90;
  if (!on_earth || (x == 0 && y == 0)) return std::nullopt;
  return Footprint{{x, y, x, y}};
}

}  // namespace quadrat::media
