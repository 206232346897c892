#include "operations/browse/presence.h"

#include <unistd.h>

#include "storage/catalog/files.h"

namespace quadrat {

Presence Presences::of(const std::string& path) {
  if (access(path.c_str(), F_OK) == 0) return Presence::here;
  if (!roots_) {
    const std::vector<std::string> roots = catalog::read_roots(database_);
    roots_.emplace(roots.begin(), roots.end());
  }
  const std::string root(nearest_above(path, *roots_));
  if (root.empty()) return Presence::gone;
  const auto [verdict, is_new] = is_offline_.try_emplace(root);
  if (is_new) verdict->second = seems_unmounted(database_, root);
  return verdict->second ? Presence::offline : Presence::gone;
}

}  // namespace quadrat
