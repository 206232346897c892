#include "storage/index/snapshot.h"

#include <algorithm>

#include "storage/index/segment_upkeep.h"

namespace quadrat {
namespace {

struct LatestIndexes {
  std::mutex mutex;
  std::map<Level, std::pair<SegmentsState, std::shared_ptr<const SearchIndex>>> by_level;
};

KindFor kind_at(Level level) { return level == Level::frames ? frame_segments : tile_segments; }

// Null if a segment cannot be opened: another process may just have replaced it.
std::shared_ptr<const SearchIndex> assemble(Collection& collection, catalog::Database& database,
                                            const SegmentsState& state, Level level,
                                            const Monitor& monitor) {
  auto index = std::make_shared<SearchIndex>(SearchIndex{RowFormat(state.settings, level)});
  if (index->format.dim() == 0) return index;
  for (const SegmentEntry& entry : state.segments) {
    std::shared_ptr<const Segment> segment;
    try {
      segment = std::make_shared<Segment>(segment_stem(collection, entry));
    } catch (const Error&) {
      return nullptr;
    }
    index->parts.push_back({segment, removed_from(database, entry, *segment)});
  }
  const auto loose = catalog::files_between(database, state.covered(), state.last_file);
  if (!loose.empty()) {
    index->parts.push_back({std::make_shared<Segment>(database, index->format, loose, monitor)});
  }
  return index;
}

// Null if `fussy` and the saved segments need work first.
std::shared_ptr<const SearchIndex> index_for(Collection& collection, catalog::Database& database,
                                             Level level, bool fussy, const Monitor& monitor) {
  SegmentsState state = read_state(collection, database, kind_at(level));
  auto& latest = collection.cache<LatestIndexes>();
  const std::scoped_lock lock(latest.mutex);
  auto& [latest_state, latest_index] = latest.by_level[level];
  if (latest_index && latest_state == state) return latest_index;

  if (fussy && state.is_behind(database, level)) return {};
  auto index = assemble(collection, database, state, level, monitor);
  if (!index && !fussy) {
    state.segments.clear();
    index = assemble(collection, database, state, level, monitor);
  }
  latest_state = std::move(state);
  latest_index = index;
  return index;
}

}  // namespace

std::optional<FileRows> SearchIndex::rows_of(catalog::FileId file) const {
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    if (const auto* entry = parts[part].segment->find(file)) return FileRows{part, entry};
  }
  return std::nullopt;
}

std::optional<RowId> SearchIndex::find(const Segment::Row& wanted) const {
  const auto file = rows_of(wanted.file);
  if (!file) return std::nullopt;
  const auto rows = parts[file->part].segment->rows().subspan(file->entry->first_row, file->size());
  const auto found = std::ranges::lower_bound(rows, wanted);
  if (found == rows.end() || *found != wanted) return std::nullopt;
  return (*file)[found - rows.begin()];
}

Snapshot take_snapshot(Collection& collection, Level level, const Monitor& monitor) {
  collection.require_exists();
  for (const bool fussy : {true, false}) {
    Session session = collection.read();
    if (auto index = index_for(collection, session.database(), level, fussy, monitor)) {
      return {std::move(session), std::move(index)};
    }
    update_segments_or_warn(collection, kind_at(level), monitor);
  }
  throw std::logic_error("an index can always be read from the catalogue");
}

}  // namespace quadrat
