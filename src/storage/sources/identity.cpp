#include "storage/sources/identity.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "base/files.h"
#include "base/hash.h"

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

std::string in_case(std::string text, int (*change)(int)) {
  for (char& c : text) c = static_cast<char>(change(static_cast<unsigned char>(c)));
  return text;
}

// The names under which GDAL looks for a georeference or a mask.
std::vector<fs::path> sidecars_of(const fs::path& path) {
  const std::string extension = path.extension();
  if (extension.size() < 3) return {};
  const std::string stem = fs::path(path).replace_extension();
  std::vector<fs::path> sidecars;
  const auto add_first_of = [&](std::initializer_list<std::string> endings) {
    const auto* found = std::ranges::find_if(
        endings, [&](const std::string& end) { return access((stem + end).c_str(), R_OK) == 0; });
    if (found != endings.end()) sidecars.emplace_back(stem + *found);
  };
  add_first_of({extension + ".aux.xml"});
  add_first_of({extension + ".msk"});
  for (const std::string& ending :
       {extension + "w", extension.substr(0, 2) + extension.back() + "w", std::string(".wld"),
        std::string(".prj")}) {
    add_first_of({in_case(ending, tolower), in_case(ending, toupper)});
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

std::string identity_hash(const fs::path& path, const Monitor& monitor, bool may_have_sidecars) {
  std::string hash = content_hash(path, monitor);
  if (!may_have_sidecars) return hash;
  for (const fs::path& sidecar : sidecars_of(path)) hash += "+" + content_hash(sidecar, monitor);
  return hash;
}

}  // namespace quadrat
