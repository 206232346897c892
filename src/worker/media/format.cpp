#include "worker/media/format.h"

#include <unistd.h>

#include <string>
#include <string_view>

#include "base/files.h"
#include "quadrat/base/error.h"
#include "worker/media/containers.h"

namespace quadrat::media {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  Format format;
};

// The only formats that reach a decoder; the first that fits counts. Asked about any other file,
// LibRaw would go by its length, and take 6 MiB of anything for the dump of some camera's sensor.
constexpr Signature kSignatures[] = {
    {0, "\xFF\xD8\xFF", Format::jpeg},
    {0, "\x89PNG", Format::png},
    {0, "II*\0"sv, Format::tiff},
    {0, "MM\0*"sv, Format::tiff},
    {0, "II+\0"sv, Format::tiff},
    {0, "MM\0+"sv, Format::tiff},
    {8, "WEBP", Format::webp},
    {0, "GIF8", Format::gif},
    {0, "\xFF\x0A", Format::jxl},
    {4, "JXL \r\n", Format::jxl},
    {4, "jP  \r\n", Format::jpeg2000},
    {0, "\xFF\x4F\xFF\x51", Format::jpeg2000},
    {4, "ftyphei", Format::heif},
    {4, "ftypmif", Format::heif},
    {4, "ftypavi", Format::heif},
    {4, "ftypcrx ", Format::raw},
    {0, "II", Format::raw},
    {0, "MM", Format::raw},
    {0, "FUJIFILM", Format::raw},
    {0, "\0MRM"sv, Format::raw},
    {0, "FOVb", Format::raw},
};

std::string head_of(const std::filesystem::path& path) {
  std::string head(32, '\0');
  const ssize_t length = ::read(open_for_reading(path).get(), head.data(), head.size());
  if (length < 0) throw_system_error(path);
  if (length == 0) throw Error("the file is empty");
  return head;
}

Format format_of(std::string_view head) {
  for (const auto& [offset, bytes, format] : kSignatures) {
    if (head.substr(offset).starts_with(bytes)) return format;
  }
  // Two letters are too few to go by: a BMP's header is short, and PNM's type ends with a space.
  if (head.starts_with("BM") && head.substr(15, 3) == "\0\0\0"sv) return Format::bmp;
  if (head[0] == 'P' && head[1] >= '1' && head[1] <= '6' &&
      " \t\r\n"sv.find(head[2]) != std::string_view::npos) {
    return Format::pnm;
  }
  return Format::unknown;
}

bool may_hold_measurements(Format format, std::string_view head) {
  constexpr std::size_t kPngDepth = 24;
  if (format == Format::png) return head[kPngDepth] == 16;
  if (format == Format::pnm) return head[1] == '5';  // binary grey, as thermal cameras write
  return format == Format::tiff || format == Format::jpeg2000;
}

void check_container(const std::filesystem::path& path, Format format) {
  if (format == Format::png) check_png(MappedFile(path));
  if (format == Format::heif) check_heif(MappedFile(path));
  if (format == Format::jpeg2000) check_jpeg2000(MappedFile(path));
}

}  // namespace

Identified identify(const std::filesystem::path& path) {
  const std::string head = head_of(path);
  const Format format = format_of(head);
  check_container(path, format);
  return {format, may_hold_measurements(format, head)};
}

}  // namespace quadrat::media
