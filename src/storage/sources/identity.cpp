#include "storage/sources/identity.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/hash.h"
#include "records/sidecars.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

std::int64_t nanoseconds(const timespec& time) {
  return time.tv_sec * catalog::Stamp::kPerSecond + time.tv_nsec;
}

std::int64_t mix(std::int64_t a, std::int64_t b) {
  const std::array both{a, b};
  return static_cast<std::int64_t>(checksum(std::as_bytes(std::span(both))));
}

catalog::Stamp stamp_of_one(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw_system_error(path);
  if (!S_ISREG(status.st_mode)) {
    throw Error(About(path), "{}",
                S_ISDIR(status.st_mode) ? "is a folder" : "is not a regular file");
  }
#ifdef __APPLE__
  const timespec modified = status.st_mtimespec;
  const timespec changed = status.st_ctimespec;
#else
  const timespec modified = status.st_mtim;
  const timespec changed = status.st_ctim;
#endif
  // File systems with coarse times, such as FAT, also make up new inode numbers at each mount.
  const bool keeps_inodes = changed.tv_nsec % 10'000'000 != 0;
  return {status.st_size, nanoseconds(modified),
          mix(nanoseconds(changed), keeps_inodes ? static_cast<std::int64_t>(status.st_ino) : 0)};
}

}  // namespace

catalog::Stamp stamp_of(const fs::path& path, bool may_have_sidecars) {
  catalog::Stamp stamp = stamp_of_one(path);
  if (!may_have_sidecars) return stamp;
  for (const fs::path& sidecar : sidecars_of(path)) {
    const catalog::Stamp other = stamp_of_one(sidecar);
    stamp = {stamp.size + other.size, std::max(stamp.modified, other.modified),
             mix(stamp.change, other.change)};
  }
  return stamp;
}

std::string identity_hash(const fs::path& path, const Monitor& monitor, bool may_have_sidecars) {
  std::string hash = content_hash(path, monitor);
  if (!may_have_sidecars) return hash;
  for (const fs::path& sidecar : sidecars_of(path)) hash += "+" + content_hash(sidecar, monitor);
  return hash;
}

}  // namespace quadrat
