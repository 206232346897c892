#include "storage/sources/identity.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/files.h"
#include "base/hash.h"
#include "records/sidecars.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

catalog::Stamp stamp_of_one(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw_system_error(path);
  if (!S_ISREG(status.st_mode)) {
    throw Error(About(path), "{}",
                S_ISDIR(status.st_mode) ? "is a folder" : "is not a regular file");
  }
#ifdef __APPLE__
  const timespec modified = status.st_mtimespec;
#else
  const timespec modified = status.st_mtim;
#endif
  return {status.st_size, modified.tv_sec * catalog::Stamp::kPerSecond + modified.tv_nsec};
}

}  // namespace

catalog::Stamp stamp_of(const fs::path& path, bool may_have_sidecars) {
  catalog::Stamp stamp = stamp_of_one(path);
  if (!may_have_sidecars) return stamp;
  for (const fs::path& sidecar : sidecars_of(path)) {
    const catalog::Stamp other = stamp_of_one(sidecar);
    stamp = {stamp.size + other.size, std::max(stamp.modified, other.modified)};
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
