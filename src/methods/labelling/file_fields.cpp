#include "methods/labelling/file_fields.h"

#include <algorithm>

#include "methods/labelling/labeller_file.h"

namespace quadrat::labelling {

Reader::Reader(std::span<const std::uint8_t> file, std::string_view magic,
               std::uint32_t newest_format, std::string_view source)
    : source_(source) {
  if (!has_magic(file, magic)) throw Error(About(std::string(source)), "not a quadrat labeller");
  std::uint64_t sum = 0;
  require(file.size() >= magic.size() + sizeof sum);
  const auto summed = file.first(file.size() - sizeof sum);
  std::memcpy(&sum, &file[summed.size()], sizeof sum);
  require(sum == checksum(std::as_bytes(summed)));
  bytes_ = summed.subspan(magic.size());
  read(format_);
  if (format_ > newest_format) {
    throw Error(About(std::string(source)),
                "the labeller has format {}, and this quadrat reads up to {}; upgrade quadrat",
                format_, newest_format);
  }
}

bool has_magic(std::span<const std::uint8_t> file, std::string_view magic) {
  return file.size() >= magic.size() && std::ranges::equal(file.first(magic.size()), magic);
}

bool has_shape(const Matrix& matrix, std::size_t rows, std::size_t columns) {
  return matrix.rows == rows && matrix.columns == columns && rows < kLargestLabellerFile &&
         columns < kLargestLabellerFile && matrix.values.size() == rows * columns;
}

}  // namespace quadrat::labelling
