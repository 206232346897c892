#include "worker/inventory/tags.h"

#include <cpl_minixml.h>
#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/text.h"
#include "quadrat/base/error.h"
#include "worker/media/gdal.h"

namespace quadrat::inventory {
namespace {

using copies::Holdings;
using copies::Merit;
using namespace std::string_view_literals;

constexpr std::string_view kExifMark = "Exif\0\0"sv;
constexpr std::string_view kXmpMark = "http://ns.adobe.com/xap/1.0/\0"sv;
constexpr std::string_view kIccMark = "ICC_PROFILE\0"sv;

constexpr ExifTag kExifOfEncoding[] = {
    EXIF_TAG_IMAGE_WIDTH,        EXIF_TAG_IMAGE_LENGTH,
    EXIF_TAG_BITS_PER_SAMPLE,    EXIF_TAG_COMPRESSION,
    EXIF_TAG_SAMPLES_PER_PIXEL,  EXIF_TAG_PHOTOMETRIC_INTERPRETATION,
    EXIF_TAG_ORIENTATION,        EXIF_TAG_RESOLUTION_UNIT,
    EXIF_TAG_X_RESOLUTION,       EXIF_TAG_Y_RESOLUTION,
    EXIF_TAG_SOFTWARE,           EXIF_TAG_YCBCR_POSITIONING,
    EXIF_TAG_EXIF_VERSION,       EXIF_TAG_COMPONENTS_CONFIGURATION,
    EXIF_TAG_FLASH_PIX_VERSION,  EXIF_TAG_COMPRESSED_BITS_PER_PIXEL,
    EXIF_TAG_PIXEL_X_DIMENSION,  EXIF_TAG_PIXEL_Y_DIMENSION,
    EXIF_TAG_YCBCR_SUB_SAMPLING, EXIF_TAG_COLOR_SPACE};

// How the names of XMP's properties start.
constexpr std::string_view kXmpOfEncoding[] = {
    "xmlns",         "x:xmptk",          "rdf:about",      "rdf:parseType",
    "xml:lang",      "xmpMM:",           "xmp:ModifyDate", "xmp:MetadataDate",
    "dc:format",     "xmp:CreatorTool",  "exif:Pixel",     "exif:ColorSpace",
    "tiff:ImageW",   "tiff:ImageL",      "tiff:Orient",    "tiff:XResolution",
    "tiff:Software", "tiff:YResolution", "tiff:Resol",     "photoshop:ColorMode",
    "?xpacket",      "photoshop:ICC"};

// How names start, in folded case.
constexpr std::string_view kNamesOfEncoding[] = {"software",
                                                 "encoder",
                                                 "major_brand",
                                                 "minor_version",
                                                 "compatible_brands",
                                                 "duration",
                                                 "vendor_id",
                                                 "handler_name",
                                                 "date:",
                                                 "area_or_point",
                                                 "statistics_",
                                                 "_statist",
                                                 "bps",
                                                 "number_of_",
                                                 "tifftag_software",
                                                 "service_",
                                                 "exif:",
                                                 "jpeg:",
                                                 "tifftag_resolution",
                                                 "tifftag_xresolution",
                                                 "tifftag_yres"};

// How texts start that say nothing: encoders' signatures.
constexpr std::string_view kSignatures[] = {"Lavc", "Lavf", "CREATOR: gd-", "Created with GIMP",
                                            "AppleMark"};

bool starts_with_any(std::string_view text, std::span<const std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

std::string_view without_padding(std::string_view text) {
  return trim(text.substr(0, text.find_last_not_of('\0') + 1));
}

std::size_t big_endian_pair(std::string_view bytes) {
  return static_cast<std::uint8_t>(bytes[0]) << 8 | static_cast<std::uint8_t>(bytes[1]);
}

std::string value_of(ExifEntry& entry) {
  // A maker's note holds offsets, which change when it is only moved.
  if (entry.tag == EXIF_TAG_MAKER_NOTE) return "a maker's note";
  if (exif_format_get_size(entry.format) == 1) {
    return std::string(without_padding({reinterpret_cast<const char*>(entry.data), entry.size}));
  }
  std::array<char, 1024> text{};  // as text, numbers are the same in either byte order
  return exif_entry_get_value(&entry, text.data(), text.size());
}

void add_xml(const CPLXMLNode* node, const std::string& property, Holdings& holdings) {
  for (; node != nullptr; node = node->psNext) {
    const std::string_view text = node->pszValue;
    if (node->eType == CXT_Text) {
      if (!trim(text).empty()) holdings.add_fact(Merit::metadata, property + node->pszValue);
    } else if (!starts_with_any(text, kXmpOfEncoding)) {
      const bool is_syntax = text.starts_with("rdf:") || text.starts_with("x:");
      add_xml(node->psChild, is_syntax ? property : property + node->pszValue + "=", holdings);
    }
  }
}

void add_segment(int marker, std::string_view data, std::string& icc, Holdings& holdings) {
  constexpr int kApp = 0xE0;
  constexpr int kComment = 0xFE;
  constexpr std::string_view kOfEncoding[] = {"JFIF", "JFXX", "Adobe\0"sv, "Ducky", "MPF\0"sv};
  if (marker == kComment) {
    add_text("comment", data, holdings);
  } else if (marker < kApp || starts_with_any(data, kOfEncoding)) {
    return;
  } else if (data.starts_with(kExifMark)) {
    add_exif(data, holdings);
  } else if (data.starts_with(kXmpMark)) {
    add_xmp(data.substr(kXmpMark.size()), holdings);
  } else if (data.starts_with(kIccMark)) {
    icc += data.substr(std::min(data.size(), kIccMark.size() + 2));  // after its number and count
  } else if (data.starts_with("Photoshop")) {
    add_iptc(data, holdings);
  } else {
    holdings.add_fact(Merit::embedded, data);
  }
}

}  // namespace

void add_exif(std::string_view block, Holdings& holdings) {
  const std::string marked =
      fmt::format("{}{}", block.starts_with(kExifMark) ? "" : kExifMark, block);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(exif_data_new(),
                                                                   exif_data_unref);
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
  exif_data_load_data(data.get(), reinterpret_cast<const std::uint8_t*>(marked.data()),
                      marked.size());
  const bool has_capture_date =
      exif_content_get_entry(data->ifd[EXIF_IFD_EXIF], EXIF_TAG_DATE_TIME_ORIGINAL) != nullptr;
  for (const ExifIfd directory : {EXIF_IFD_0, EXIF_IFD_EXIF, EXIF_IFD_GPS}) {
    const ExifContent& content = *data->ifd[directory];
    for (ExifEntry* entry : std::span(content.entries, content.count)) {
      const bool is_date_of_saving = entry->tag == EXIF_TAG_DATE_TIME && has_capture_date;
      if (is_date_of_saving || std::ranges::count(kExifOfEncoding, entry->tag) > 0) continue;
      if (const std::string value = value_of(*entry); !value.empty()) {
        holdings.add_fact(Merit::metadata, fmt::format("EXIF {} {} {}", fmt::underlying(directory),
                                                       fmt::underlying(entry->tag), value));
      }
    }
  }
}

void add_xmp(std::string_view packet, Holdings& holdings) {
  if (without_padding(packet).empty()) return;
  media::start_gdal();  // silences the parser
  const CPLXMLTreeCloser tree(CPLParseXMLString(std::string(packet).c_str()));
  if (!tree) holdings.add_fact(Merit::metadata, packet);
  add_xml(tree.get(), "", holdings);
}

void add_iptc(std::string_view block, Holdings& holdings) {
  constexpr std::size_t kHeader = 5;  // 0x1C, a record, a data set and a length
  if (const auto resource = block.find("8BIM\x04\x04"); resource != std::string_view::npos) {
    block.remove_prefix(std::min(block.size(), resource + 12));  // it has no name
  }
  while (block.size() >= kHeader && block.front() == '\x1C') {
    const std::string_view record = block.substr(0, kHeader + big_endian_pair(block.substr(3)));
    const bool is_of_content = record[1] == 2 && record[2] != 0;  // not the envelope or a version
    if (is_of_content) holdings.add_fact(Merit::metadata, record);
    block.remove_prefix(record.size());
  }
}

void add_profile(std::string_view icc, Holdings& holdings) {
  constexpr std::size_t kHeader = 128;
  if (icc.size() <= kHeader) return;
  // Names are in ASCII or in UTF-16. Some wider gamuts say that they have sRGB's curve.
  std::string letters(icc);
  std::erase(letters, '\0');
  const std::size_t name = letters.find("sRGB");
  if (name != std::string::npos && name != letters.find("sRGB Transfer")) return;
  holdings.add_fact(Merit::profile, icc.substr(kHeader));
}

void add_text(std::string_view name, std::string_view text, Holdings& holdings) {
  const std::string folded = fold_case(as_utf8(name));
  text = without_padding(text);
  const bool is_no_language = folded == "language" && text == "und";
  if (text.empty() || is_no_language || starts_with_any(folded, kNamesOfEncoding) ||
      starts_with_any(text, kSignatures)) {
    return;
  }
  holdings.add_fact(Merit::metadata, fmt::format("{}={}", folded, text));
}

void add_jpeg_segments(std::string_view file, Holdings& holdings) {
  constexpr int kEndOfImage = 0xD9;
  std::string icc;
  for (std::size_t at = file.find('\xFF'); at != std::string_view::npos && at + 4 <= file.size();
       at = file.find('\xFF', at)) {
    const int marker = static_cast<std::uint8_t>(file[++at]);
    if (marker == kEndOfImage) {
      const std::string_view rest = without_padding(file.substr(at + 1));
      if (!rest.empty()) holdings.add_fact(Merit::embedded, rest);
      break;
    }
    // A byte of a scan, padding, a restart or the start of the image.
    if (marker <= 1 || marker == 0xFF || (marker >= 0xD0 && marker < kEndOfImage)) continue;
    const std::size_t length = std::max<std::size_t>(2, big_endian_pair(file.substr(at + 1)));
    add_segment(marker, file.substr(at + 3, length - 2), icc, holdings);
    at += 1 + length;
  }
  add_profile(icc, holdings);
}

}  // namespace quadrat::inventory
