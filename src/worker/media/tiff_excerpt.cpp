#include "worker/media/tiff_excerpt.h"

#include <cpl_vsi.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "worker/media/gdal.h"
#include "worker/media/limits.h"

namespace quadrat::media {
namespace {

// The sizes of a TIFF's parts, in bytes. The header's link to the first directory lies at `link`.
struct Anatomy {
  int link;
  int count;  // of a directory's entries, which are followed by the link to the next
  int entry;
};
constexpr Anatomy kClassic{4, 2, 12};
constexpr Anatomy kBig{8, 8, 20};
constexpr int kBigVersion = 43;

}  // namespace

void TiffExcerpt::Unmap::operator()(std::uint8_t* bytes) const { munmap(bytes, size); }

TiffExcerpt::TiffExcerpt(const std::filesystem::path& path, std::uint64_t first,
                         std::uint64_t last) {
  const std::size_t size = std::filesystem::file_size(path);
  void* mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, open_for_reading(path).get(), 0);
  if (mapped == MAP_FAILED) throw_system_error(path);
  bytes_ = {static_cast<std::uint8_t*>(mapped), Unmap{size}};

  const auto [link, count, entry] = read(2, 2) == kBigVersion ? kBig : kClassic;
  write(link, link, first);
  write(last + count + entry * read(last, count), link, 0);

  start_gdal();
  gdal_name_ = fmt::format("/vsimem/{}.tif", mapped);
  VSIFCloseL(VSIFileFromMemBuffer(gdal_name_.c_str(), bytes_.get(), size, FALSE));
}

TiffExcerpt::~TiffExcerpt() { VSIUnlink(gdal_name_.c_str()); }

std::uint8_t& TiffExcerpt::byte_of(std::uint64_t number_at, int size, int significance) const {
  const bool is_big_endian = bytes().front() == 'M';
  const std::uint64_t at = number_at + (is_big_endian ? size - 1 - significance : significance);
  if (at >= bytes().size()) throw_truncated();
  return bytes_.get()[at];
}

std::uint64_t TiffExcerpt::read(std::uint64_t at, int size) const {
  std::uint64_t number = 0;
  for (int i = 0; i < size; ++i) number |= std::uint64_t{byte_of(at, size, i)} << (8 * i);
  return number;
}

// Little is made writable, since the system sets memory aside for all that is.
void TiffExcerpt::write(std::uint64_t at, int size, std::uint64_t number) {
  for (int i = 0; i < size; ++i) {
    std::uint8_t& byte = byte_of(at, size, i);
    std::uint8_t* page = &byte - (&byte - bytes_.get()) % getpagesize();
    if (mprotect(page, 1, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
    byte = static_cast<std::uint8_t>(number >> (8 * i));
  }
}

}  // namespace quadrat::media
