#include "quadrat/collection/summary.h"

#include "quadrat/collection/layout.h"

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

void read_catalog(catalog::Database& database, Summary& summary) {
  catalog::Rows totals = database.query(
      "SELECT count(*), total(kind = 'video'), total(frames * (companion_of IS NULL)), "
      "total(tiles * (companion_of IS NULL)) FROM files JOIN contents ON contents.id = content");
  totals.next();
  summary.files = totals.integer(0);
  summary.videos = totals.integer(1);
  summary.items = totals.integer(2);
  summary.tiles = totals.integer(3);
  summary.marks = database.integer("SELECT count(*) FROM marks");
  summary.roots = catalog::read_roots(database);
  summary.skipped = catalog::skipped_under(database, "/");
  std::erase_if(summary.skipped, [](const auto& file) { return file.reason.empty(); });
  summary.settings = catalog::read_settings(database);
}

}  // namespace

Summary summarise(Collection& collection) {
  Summary summary;
  if (collection.exists()) {
    read_catalog(collection.read().database(), summary);
    summary.bytes = bytes_under(collection.folder());
  }
  summary.features = Layout(summary.settings.extract, Level::frames).blocks();
  summary.tile_features = Layout(summary.settings.extract, Level::tiles).blocks();
  return summary;
}

}  // namespace quadrat
