#include "quadrat/collection/summary.h"

#include "storage/catalog/database.h"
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
  std::int64_t revision = 0;
  Summary counts;
};

Summary count_files(catalog::Database& database) {
  Summary summary;
  catalog::Rows totals = database.query(
      "SELECT count(*), total(kind = 'video'), total(frames * (companion_of IS NULL)), "
      "total(tiles * (companion_of IS NULL)) FROM files JOIN contents ON contents.id = content");
  totals.next();
  summary.files = totals.integer(0);
  summary.videos = totals.integer(1);
  summary.items = totals.integer(2);
  summary.tiles = totals.integer(3);
  return summary;
}

Summary read_catalog(catalog::Database& database, LatestCounts& latest) {
  std::unique_lock lock(latest.mutex);
  if (const auto revision = last_file(database) + last_removal(database);
      revision != latest.revision) {
    latest.counts = count_files(database);
    latest.revision = revision;
  }
  Summary summary = latest.counts;
  lock.unlock();
  summary.marks = database.integer("SELECT count(*) FROM marks");
  summary.roots = catalog::read_roots(database);
  summary.skipped = catalog::skipped_under(database, "/");
  std::erase_if(summary.skipped, [](const auto& file) { return file.reason.empty(); });
  summary.settings = catalog::read_settings(database);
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
