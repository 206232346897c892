#include "quadrat/collection/summary.h"

#include "operations/analysis/progress.h"
#include "storage/catalog/database.h"
#include "storage/catalog/files.h"
#include "storage/catalog/marks.h"
#include "storage/catalog/settings.h"
#include "storage/index/row_format.h"
#include "storage/index/segment_upkeep.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

std::size_t bytes_under(const fs::path& folder) {
  std::size_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    const auto size = entry->file_size(error);
    if (!error) bytes += size;
  }
  return bytes;
}

// Counting reads every file's row, and the page asks twice a second.
struct LatestCounts {
  std::mutex mutex;
  std::pair<std::int64_t, bool> state;  // the revision, and whether there are tiles
  catalog::FileCounts counts;
};

catalog::FileCounts count_files_once(catalog::Database& database, bool has_tiles,
                                     LatestCounts& latest) {
  const std::scoped_lock lock(latest.mutex);
  const std::pair state(catalog::last_file(database) + catalog::last_removal(database), has_tiles);
  if (state != latest.state) latest.counts = catalog::count_files(database);
  latest.state = state;
  return latest.counts;
}

Summary read_catalog(catalog::Database& database, LatestCounts& latest) {
  const catalog::Settings settings = catalog::read_settings(database);
  const auto [files, videos, frames, tiles] =
      count_files_once(database, settings.extract.tiles, latest);
  Summary summary{files, videos, frames, tiles};
  summary.marks = catalog::count_marks(database);
  summary.roots = catalog::read_roots(database);
  for (auto& file : catalog::files_with_faults(database)) {
    summary.skipped.push_back({std::move(file.path), std::move(file.reason)});
  }
  summary.settings = settings;
  summary.progress = read_progress(database);
  return summary;
}

}  // namespace

Summary summarise(Collection& collection) {
  Summary summary;
  if (collection.exists()) {
    summary = read_catalog(collection.read().database(), collection.cache<LatestCounts>());
    summary.bytes = bytes_under(collection.folder());
  }
  summary.features = RowFormat(summary.settings.extract, Level::frames).blocks();
  summary.tile_features = RowFormat(summary.settings.extract, Level::tiles).blocks();
  return summary;
}

}  // namespace quadrat
