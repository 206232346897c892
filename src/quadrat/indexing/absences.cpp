#include "quadrat/indexing/absences.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "quadrat/base/files.h"

namespace quadrat {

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
  if (arriving_sizes_.empty()) {
    for (const FoundFile& file : arrivals_) arriving_sizes_.insert(file.stamp.size);
  }
  const std::vector<catalog::File> files = catalog::files_under(database, root);
  const auto same_sized = std::ranges::count_if(
      files, [&](const catalog::File& file) { return arriving_sizes_.contains(file.stamp.size); });
  // Uncompressed rasters can all be of one size.
  return 2 * std::min(same_sized, std::ssize(arrivals_)) <= std::ssize(files);
}

}  // namespace quadrat
