#include "operations/pipeline/absences.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/files.h"

namespace quadrat {
namespace {

// Renaming keeps a file's time, and copying its name. Size alone says little of uncompressed files.
std::array<std::string, 2> traits_of(const std::string& path, catalog::Stamp stamp) {
  return {fmt::format("{} {}", stamp.size, stamp.modified),
          fmt::format("{}{}", stamp.size, path.substr(path.rfind('/')))};
}

}  // namespace

bool Absences::has_vanished(catalog::Database& database, const std::string& path) {
  // Its folder may have moved and left a link behind.
  if (access(path.c_str(), F_OK) == 0) return absolute_path(path) != path;
  if (errno != ENOENT && errno != ENOTDIR) return false;
  if (!roots_) {
    const std::vector<std::string> roots = catalog::read_roots(database);
    roots_.emplace(roots.begin(), roots.end());
  }
  const std::string root(nearest_above(path, *roots_));
  if (root.empty()) return true;
  const auto [verdict, is_new] = unplugged_.try_emplace(root);
  if (is_new) verdict->second = is_unplugged(database, root);
  return !verdict->second;
}

bool Absences::is_unplugged(catalog::Database& database, const std::string& root) {
  if (!seems_unmounted(database, root)) return false;
  if (arriving_traits_.empty()) {
    for (const FoundFile& file : arrivals_) {
      for (std::string& trait : traits_of(file.path, file.stamp))
        arriving_traits_.insert(std::move(trait));
    }
  }
  const auto arrives = [&](const catalog::File& file) {
    return std::ranges::any_of(traits_of(file.path, file.stamp),
                               [&](const auto& trait) { return arriving_traits_.contains(trait); });
  };
  const std::vector<catalog::File> files = catalog::files_under(database, root);
  const auto arriving = std::min(std::ranges::count_if(files, arrives), std::ssize(arrivals_));
  if (2 * arriving <= std::ssize(files)) return true;
  moved_roots_.insert(root);
  return false;
}

}  // namespace quadrat
