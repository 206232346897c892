#include "operations/teaching/item_frames.h"

#include <algorithm>
#include <set>

#include "records/frame_times.h"

namespace quadrat::semantic {

namespace fs = std::filesystem;

ItemFrames::ItemFrames(Collection& collection, std::vector<Address> items, const Monitor& monitor)
    : items_(std::move(items)) {
  std::vector<fs::path> paths;
  for (const Address& item : items_) {
    if (item.region) throw UsageError(About(to_string(item)), "name the whole picture");
    paths.push_back(item.path);
  }
  std::ranges::sort(items_, {}, &Address::path);
  std::set<fs::path> seen;
  for (fs::path& file : media_files(collection, paths, monitor)) {
    if (seen.insert(file).second) files_.push_back(std::move(file));
  }
}

std::vector<std::size_t> ItemFrames::frames_of(const FileOutline& file) const {
  const auto named = std::ranges::equal_range(items_, file.path, {}, &Address::path);
  std::vector<Address> items(named.begin(), named.end());
  if (items.empty()) items.push_back({file.path});
  std::set<std::size_t> frames;
  for (const Address& item : items) {
    check_times(item, file.info);
    for (auto [frame, end] = frames_at(file.frames, item); frame < end; ++frame)
      frames.insert(frame);
  }
  return {frames.begin(), frames.end()};
}

}  // namespace quadrat::semantic
