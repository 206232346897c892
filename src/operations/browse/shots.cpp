#include "quadrat/search/shots.h"

#include <algorithm>

#include "base/files.h"
#include "operations/analysis/describe.h"
#include "operations/analysis/sheets.h"
#include "storage/collection/outputs.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

std::optional<Record> stored_record(Collection& collection, const fs::path& video,
                                    bool with_thumbnails, const Monitor& monitor) {
  if (!collection.exists()) return std::nullopt;
  const Session session = collection.read();
  const auto content = stored_content(session.database(), video, monitor);
  if (!content) return std::nullopt;
  Record record{content->info, catalog::read_frame_times(session.database(), content->id)};
  for (int i = 0; with_thumbnails && i < std::ssize(record.frames); ++i) {
    record.frames[i].thumbnail = catalog::read_thumbnail(session.database(), content->id, i);
  }
  return record;
}

Record fresh_record(Collection& collection, const fs::path& video, const Monitor& monitor) {
  open_for_reading(video);  // names the file if it cannot be read
  const ExtractSettings settings{.range = collection.settings().extract.range};
  return describe_in_worker(collection, video, settings, collection.threads(), monitor);
}

void draw_storyboard(Collection& collection, const Record& record, const fs::path& out,
                     const Monitor& monitor) {
  const std::size_t count = std::min(record.frames.size(), kMostSheetCells);
  if (count < record.frames.size()) {
    monitor.warn(fmt::format("the storyboard shows {} of {} key frames, evenly spaced", count,
                             record.frames.size()));
  }
  const std::vector<Shot>& shots = record.info.shots;
  std::vector<SheetCell> cells;
  for (std::size_t i = 0; i < count; ++i) {
    const Frame& frame = record.frames[i * record.frames.size() / count];
    const auto shot = std::ranges::upper_bound(shots, frame.time, {}, &Shot::start) - shots.begin();
    cells.push_back({fmt::format("Shot {} at {:.1f} s", shot, frame.time), frame.thumbnail});
  }
  draw_sheet(collection, std::move(cells), out, monitor);
}

}  // namespace

MediaInfo find_shots(Collection& collection, const fs::path& video, const fs::path& storyboard,
                     const Monitor& monitor) {
  const fs::path path = absolute_path(video);
  if (!storyboard.empty()) check_output(collection, storyboard);
  auto record = stored_record(collection, path, !storyboard.empty(), monitor);
  if (!record) record = fresh_record(collection, path, monitor);
  if (record->info.kind != Kind::video) throw Error(About(path), "is a picture, not a video");
  for (const std::string& damage : record->info.warnings) {
    monitor.warn(fmt::format("{}: {}", path.string(), damage));
  }
  if (!storyboard.empty()) draw_storyboard(collection, *record, storyboard, monitor);
  return std::move(record->info);
}

}  // namespace quadrat
