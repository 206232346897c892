#include "storage/index/filtering.h"

#include <algorithm>

#include "base/files.h"
#include "storage/catalog/selecting.h"
#include "storage/index/sorted_frames.h"

namespace quadrat {
namespace {

struct LatestFilter {
  std::mutex mutex;
  std::int64_t revision = -1;
  Filter filter;
  std::shared_ptr<const FileIds> files;
};

std::shared_ptr<const FileIds> files_selected(Collection& collection, catalog::Database& database,
                                              const Filter& filter) {
  Filter absolute = filter;
  for (auto& folder : absolute.under) folder = absolute_path(folder);
  const std::int64_t revision = revision_of(database);

  auto& latest = collection.cache<LatestFilter>();
  std::unique_lock lock(latest.mutex);
  if (latest.revision == revision && latest.filter == absolute) return latest.files;
  lock.unlock();
  auto files = std::make_shared<const FileIds>(catalog::select_files(database, absolute));
  lock.lock();
  latest.revision = revision;
  latest.filter = std::move(absolute);
  return latest.files = std::move(files);
}

}  // namespace

std::shared_ptr<const FileIds> files_passing(Collection& collection, catalog::Database& database,
                                             const Filter& filter) {
  if (filter == Filter{}) return nullptr;
  auto selected = files_selected(collection, database, filter);
  if (!filter.needs_sorter()) return selected;
  const std::vector<Segment::Row> frames = frames_passing(collection, filter);
  auto files = std::make_shared<FileIds>();
  std::ranges::copy_if(*selected, std::back_inserter(*files), [&](catalog::FileId file) {
    return std::ranges::binary_search(frames, file, {}, &Segment::Row::file);
  });
  return files;
}

std::int64_t revision_of(catalog::Database& database) {
  return catalog::last_file(database) + catalog::last_removal(database);
}

}  // namespace quadrat
