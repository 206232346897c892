#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace quadrat::media {

// A TIFF as if it had only a run of its directories: a private mapping of the file, in which two
// links are changed. libvips and GDAL walk the whole chain of directories whenever they open a
// file, so asking them for each of n pages would take n² steps.
class TiffExcerpt {
 public:
  // `first` and `last` are the offsets of directories that libtiff has read.
  TiffExcerpt(const std::filesystem::path& path, std::uint64_t first, std::uint64_t last);
  TiffExcerpt(const TiffExcerpt&) = delete;
  TiffExcerpt& operator=(const TiffExcerpt&) = delete;
  ~TiffExcerpt();

  std::span<const std::uint8_t> bytes() const { return {bytes_.get(), bytes_.get_deleter().size}; }
  const std::string& gdal_name() const { return gdal_name_; }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(std::uint8_t* bytes) const;
  };

  std::uint8_t& byte_of(std::uint64_t number_at, int size, int significance) const;
  std::uint64_t read(std::uint64_t at, int size) const;
  void write(std::uint64_t at, int size, std::uint64_t number);

  std::unique_ptr<std::uint8_t, Unmap> bytes_;
  std::string gdal_name_;
};

}  // namespace quadrat::media
