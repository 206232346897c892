#include "quadrat/collection/identity.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "quadrat/base/files.h"
#include "quadrat/base/hash.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

catalog::Stamp stamp_of_one(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw_system_error(path);
  if (!S_ISREG(status.st_mode)) {
    throw Error("{}: {}", path.string(),
                S_ISDIR(status.st_mode) ? "is a folder" : "is not a regular file");
  }
#ifdef __APPLE__
  const timespec modified = status.st_mtimespec;
#else
  const timespec modified = status.st_mtim;
#endif
  return {status.st_size, modified.tv_sec * catalog::Stamp::kPerSecond + modified.tv_nsec};
}

// The names under which GDAL looks for a georeference or a mask.
std::vector<fs::path> sidecars_of(const fs::path& path) {
  const std::string extension = path.extension();
  if (extension.size() < 3) return {};
  const std::string stem = fs::path(path).replace_extension();
  const bool upper = std::isupper(static_cast<unsigned char>(extension[1])) != 0;
  const char* w = upper ? "W" : "w";
  std::vector<fs::path> sidecars;
  for (const std::string& ending :
       {extension + ".aux.xml", extension + ".msk", extension + w,
        extension.substr(0, 2) + extension.back() + w, std::string(upper ? ".WLD" : ".wld"),
        std::string(upper ? ".PRJ" : ".prj")}) {
    if (access((stem + ending).c_str(), R_OK) == 0) sidecars.emplace_back(stem + ending);
  }
  return sidecars;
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

std::string identity_hash(const fs::path& path, const Monitor& monitor) {
  std::string hash = content_hash(path, monitor);
  for (const fs::path& sidecar : sidecars_of(path)) hash += "+" + content_hash(sidecar, monitor);
  return hash;
}

}  // namespace quadrat
