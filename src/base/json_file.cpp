#include "base/json_file.h"

#include "base/files.h"
#include "base/json.h"

namespace quadrat {

Json read_json(const std::filesystem::path& path) {
  constexpr std::uint64_t kLargest = std::uint64_t{1} << 30;
  const Bytes bytes = read_file(path, kLargest);
  return parse_json({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, path.native());
}

}  // namespace quadrat
