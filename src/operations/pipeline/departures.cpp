#include "operations/pipeline/departures.h"

#include <algorithm>
#include <ctime>

#include "base/text.h"
#include "operations/pipeline/companions.h"
#include "storage/sources/file_types.h"

namespace quadrat {
namespace {

constexpr std::int64_t kSecondsSetAside = std::int64_t{30} * 24 * 60 * 60;

// Also drops the roots that are gone and have left no files behind.
Paths offline_roots(catalog::Database& database, const Setup& setup, const Monitor& monitor) {
  Paths offline;
  for (const std::string& root : catalog::read_roots(database)) {
    if (!is_within_any(root, setup.roots) || is_within_any(root, offline)) continue;
    // A drive may have come or gone since the scan.
    const bool unmounted = setup.unmounted.contains(root) || seems_unmounted(database, root);
    const std::size_t files = unmounted ? catalog::files_under(database, root).size() : 0;
    if (files > 0) {
      offline.insert(root);
      monitor.warn(
          fmt::format("{}: is offline (missing or empty); keeping its {} until you forget it", root,
                      count_of(files, "file")));
    } else if (has_left(root)) {
      catalog::remove_root(database, root);
    }
  }
  return offline;
}

}  // namespace

bool record_departures(catalog::Database& database, const Setup& setup, const Scan& scan,
                       std::span<const catalog::File> known, IndexReport& report,
                       const Monitor& monitor) {
  const Paths offline = offline_roots(database, setup, monitor);
  report.offline.assign(offline.begin(), offline.end());
  const Paths unseen(scan.unknown_below.begin(), scan.unknown_below.end());
  const std::vector<std::string> stored_roots = catalog::read_roots(database);
  const Paths all_roots(stored_roots.begin(), stored_roots.end());
  const auto is_kept = [&](const std::string& path) {
    if (is_within_any(path, offline)) return true;
    const std::string_view folder = nearest_above(path, unseen);
    if (folder.size() < nearest_above(path, setup.roots).size()) return false;
    // Another program's previews are items only if the user named them.
    return !is_preview_cache(folder) || nearest_above(path, all_roots).size() >= folder.size();
  };
  const auto is_gone = [&](const std::string& path) {
    return !std::ranges::binary_search(scan.files, path, {}, &FoundFile::path) &&
           is_within_any(path, setup.roots);
  };

  const std::int64_t now = std::time(nullptr);
  for (const catalog::File& file : known) {
    if (!is_gone(file.path) || is_kept(file.path)) continue;
    if (!catalog::find_file(database, file.path)) continue;  // it has moved
    std::error_code ignored;
    if (is_in_shard(file.path, setup.settings.shard) &&
        std::filesystem::exists(file.path, ignored)) {
      catalog::set_file_aside(database, file, now);
    } else {
      catalog::remove_file(database, file.path);
    }
    ++report.removed;
  }
  for (const auto& file : catalog::skipped_under(database, "/")) {
    if (is_gone(file.path)) catalog::remove_skipped(database, file.path);
  }
  for (const auto& file : scan.unreadable) catalog::write_skipped(database, file);

  const bool has_expired = catalog::expire_set_aside(database, now - kSecondsSetAside);
  if (setup.is_resumed || has_expired || catalog::last_removal(database) != setup.last_removal) {
    pair_companions(database);
    return catalog::prune_contents(database);
  }
  pair_companions_of(
      database, catalog::files_between(database, setup.last_file, catalog::last_file(database)));
  return false;
}

}  // namespace quadrat
