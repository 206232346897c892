#include "storage/index/landmark_index.h"

#include "storage/index/segment_upkeep.h"

namespace quadrat {
namespace {

struct LatestIndex {
  std::mutex mutex;
  std::optional<SegmentsState> state;
  LandmarkIndex index;
};

LandmarkIndex assemble(Collection& collection, catalog::Database& database,
                       const SegmentsState& state, const Monitor& monitor) {
  LandmarkIndex index;
  catalog::FileId covered = 0;
  for (const SegmentEntry& entry : state.segments) {
    try {
      index.push_back(
          std::make_shared<LandmarkSegment>(landmarks_path(segment_stem(collection, entry))));
    } catch (const Error&) {
      break;  // another process has just replaced it
    }
    covered = entry.last_file;
  }
  const auto loose = catalog::files_between(database, covered, state.last_file);
  if (!loose.empty()) {
    index.push_back(std::make_shared<LandmarkSegment>(database, landmark_analysis(state.settings),
                                                      loose, monitor));
  }
  return index;
}

}  // namespace

void prepare_landmark_index(Collection& collection, const Monitor& monitor) {
  const bool is_behind = [&] {
    const Session session = collection.read();
    return read_state(collection, session.database(), landmark_segments)
        .is_behind(session.database(), Level::frames);
  }();
  if (is_behind) update_segments_or_warn(collection, landmark_segments, monitor);
}

LandmarkIndex landmark_index(Collection& collection, catalog::Database& database,
                             const Monitor& monitor) {
  SegmentsState state = read_state(collection, database, landmark_segments);
  auto& latest = collection.cache<LatestIndex>();
  const std::scoped_lock lock(latest.mutex);
  if (latest.state != state) {
    latest.index = assemble(collection, database, state, monitor);
    latest.state = std::move(state);
  }
  return latest.index;
}

}  // namespace quadrat
