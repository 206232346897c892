// A labeller file from anywhere is refused, or can label. The checksum is mended first, or no
// mutation would get past it.

#include <cstring>

#include "base/hash.h"
#include "methods/labelling/labeller_file.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace quadrat;
  Bytes file(data, data + size);
  if (size >= sizeof(std::uint64_t)) {
    const std::size_t body = size - sizeof(std::uint64_t);
    const std::uint64_t sum = checksum(std::as_bytes(std::span(file).first(body)));
    std::memcpy(&file[body], &sum, sizeof sum);
  }
  try {
    const labelling::Labeller labeller = labelling::decode(file, "input");
    labeller.label({2, 2, {0, 1, 3}, labelling::Matrix(3, labeller.inputs.centre.size(), 0.5F)});
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
