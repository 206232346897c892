#include "worker/media/containers.h"

#include <cpl_conv.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "quadrat/base/error.h"
#include "worker/media/limits.h"

namespace quadrat::media {
namespace {

constexpr std::size_t kMostTextBytes = 64 << 20;
constexpr std::size_t kMostInflation = 1032;  // of deflate
constexpr std::uint64_t kMostTileBands = 250'000;

std::string_view text_of(const MappedFile& file) {
  return {reinterpret_cast<const char*>(file.bytes().data()), file.bytes().size()};
}

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

std::string_view after_terminator(std::string_view text) {
  return text.substr(std::min(text.find('\0'), text.size() - 1) + 1);
}

// The deflated part of a PNG chunk; empty if it has none.
std::string_view deflated_in(std::string_view type, std::string_view data) {
  if (type != "zTXt" && type != "iCCP" && type != "iTXt") return {};
  const std::string_view rest = after_terminator(data);  // of the keyword
  if (rest.size() < 2) return {};
  if (type != "iTXt") return rest.substr(1);
  return rest[0] == 0 ? "" : after_terminator(after_terminator(rest.substr(2)));
}

}  // namespace

void check_png(const MappedFile& mapped) {
  const std::string_view file = text_of(mapped);
  constexpr std::size_t kSignature = 8;
  constexpr std::size_t kFraming = 12;  // a length, a type and a checksum
  std::vector<std::string_view> streams;
  std::size_t total = 0;
  for (std::size_t at = kSignature; at + kFraming <= file.size();) {
    const std::size_t length = big_endian(file.substr(at, 4));
    const std::string_view type = file.substr(at + 4, 4);
    if (type == "IDAT") break;
    if (const auto stream = deflated_in(type, file.substr(at + 8, length)); !stream.empty()) {
      total += streams.emplace_back(stream).size();
    }
    at += kFraming + length;
  }
  if (total <= kMostTextBytes / kMostInflation) return;

  const auto unpacked = std::make_unique_for_overwrite<char[]>(kMostTextBytes);
  std::size_t room = kMostTextBytes;
  for (const std::string_view stream : streams) {
    std::size_t used = 0;
    if (CPLZLibInflate(stream.data(), stream.size(), unpacked.get(), room, &used) == nullptr) {
      throw Error("its metadata is damaged or too large: the limit is {} MB", kMostTextBytes >> 20);
    }
    room -= used;
  }
}

void check_heif(const MappedFile& mapped) {
  std::string_view file = text_of(mapped);
  while (file.size() >= 16) {
    std::uint64_t size = big_endian(file.substr(0, 4));
    if (size == 1) size = big_endian(file.substr(8, 8));
    if (size > file.size() && file.substr(4, 4) == "mdat") throw_truncated();
    if (size < 8 || size > file.size()) return;
    file.remove_prefix(size);
  }
}

// The SIZ segment of ITU-T T.800, A.5.1.
void check_jpeg2000(const MappedFile& mapped) {
  const std::string_view file = text_of(mapped);
  constexpr std::uint64_t kLeastTileBytes = 14;  // its two markers
  const std::string_view header = file.substr(std::min(file.find("\xFF\x4F\xFF\x51"), file.size()));
  if (header.size() < 42) throw_truncated();
  const auto field = [&](int number) { return big_endian(header.substr(8 + 4 * number, 4)); };
  std::uint64_t tiles = 1;
  for (const int axis : {0, 1}) {
    const std::uint64_t length = field(axis) - std::min(field(axis), field(6 + axis));
    const std::uint64_t step = std::max<std::uint64_t>(field(4 + axis), 1);
    tiles *= std::min((length + step - 1) / step, kMostTileBands + 1);
  }
  if (tiles * big_endian(header.substr(40, 2)) > kMostTileBands) {
    throw Error("it is too large: its tiles times its bands are over the limit of {}",
                fmt::group_digits(kMostTileBands));
  }
  if (tiles * kLeastTileBytes > header.size()) throw_truncated();
}

void check_plain_pnm(const MappedFile& mapped, std::size_t values) {
  const std::string_view file = text_of(mapped);
  if (!file.starts_with("P2") && !file.starts_with("P3")) return;
  constexpr std::size_t kInHeader = 4;  // type, width, height and white
  std::size_t words = 0;
  char before = ' ';
  for (const char c : file) {
    words += before <= ' ' && c > ' ' ? 1 : 0;
    before = c;
  }
  if (words < kInHeader + values) throw_truncated();
}

}  // namespace quadrat::media
