#include "base/hash.h"

#include <unistd.h>
#define XXH_STATIC_LINKING_ONLY  // for XXH3_state_t on the stack
#include <xxhash.h>

#include <array>
#include <cerrno>

#include "base/files.h"

namespace quadrat {

std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string content_hash(const std::filesystem::path& path, const Monitor& monitor) {
  // Read, not mapped: a file that shrinks or a drive that fails must give an error, not SIGBUS.
  const Descriptor file = open_for_reading(path);
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  std::array<std::byte, std::size_t{1} << 17> buffer;
  while (const auto count = read(file.get(), buffer.data(), buffer.size())) {
    if (count < 0 && errno != EINTR) throw_system_error(path);
    if (count > 0) XXH3_128bits_update(&state, buffer.data(), count);
    monitor.check();
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace quadrat
