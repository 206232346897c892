#include "operations/teaching/mark_tiles.h"

#include <algorithm>
#include <map>

#include "methods/labelling/classes.h"
#include "operations/teaching/former_regions.h"
#include "protocol/requests/marks.h"
#include "protocol/workers/pool.h"
#include "records/frame_times.h"

namespace quadrat::semantic {
namespace {

using catalog::MarkTiles;

void check_item(const Address& item, const MediaInfo& info) {
  if (item.end || (info.kind == Kind::video) != item.time.has_value()) {
    throw UsageError(About(to_string(item)), "mark a picture, or one moment of a video");
  }
  check_times(item, info);
}

// A backup may have been edited.
bool fits(const MarkTiles& tiles, const Extractor& extractor, int tile_size) {
  const std::vector<std::uint32_t>& cells = tiles.cells;
  const TileGrid grid(tiles.picture, tile_size);
  return tiles.vectors.size() == std::max<std::size_t>(cells.size(), 1) * extractor.dim() &&
         (cells.empty() || (grid.columns > 0 && grid.rows > 0 && cells.back() < grid.cells() &&
                            std::ranges::is_sorted(cells)));
}

}  // namespace

std::vector<MarkTiles> MarkReader::describe(const FileOutline& file, const Address& item,
                                            const Monitor& monitor) const {
  if (file.content != 0) {
    check_item(item, file.info);
    if (auto tiles = stored(file, item); !tiles.empty()) return tiles;
  }
  const ExtractSettings& settings = format_.settings();
  auto reply = collection_.workers().call(requests::DescribeMark{item, settings}, monitor);
  check_item(item, reply.info);
  std::vector<MarkTiles> tiles;
  tiles.reserve(reply.runs.size());
  for (TileRun& run : reply.runs) {
    tiles.push_back({run.extractor, catalog::band_settings_for(reply.info, settings), reply.picture,
                     std::move(run.cells), std::move(run.vectors)});
  }
  return tiles;
}

std::vector<MarkTiles> MarkReader::stored(const FileOutline& file, const Address& item) const {
  const std::optional<int> frame = marked_frame(file, item);
  const Session session = collection_.read();
  if (!frame || !has_stored_vectors(session.database(), file, format_)) return {};
  const Size picture = file.info.size_of(*frame);
  const auto cells = labelling::cells_to_keep(item.region, TileGrid(picture, tile_size()));
  std::vector<MarkTiles> tiles;
  for (const Extractor& extractor : format_.extractors()) {
    TileRun run =
        catalog::read_tiles(session.database(), file.content, *frame, extractor.id, cells);
    if (run.cells.empty()) return {};
    tiles.push_back({extractor.id, catalog::band_settings_for(file.info, format_.settings()),
                     picture, std::move(run.cells), std::move(run.vectors)});
  }
  return tiles;
}

void MarkReader::renew(const Monitor& monitor) const {
  constexpr std::size_t kMarksPerCommit = 256;
  turn_former_regions(collection_, monitor);
  std::map<std::filesystem::path, std::vector<catalog::ClassMark>> by_path;
  for (catalog::ClassMark& mark : catalog::marks_without_tiles(
           collection_.read().database(), format_.extractors().back().id, format_.settings())) {
    by_path[mark.address.path].push_back(std::move(mark));
  }
  std::map<catalog::MarkId, std::vector<MarkTiles>> renewed;
  const auto commit = [&] {
    if (renewed.empty()) return;
    Session session = collection_.write(&monitor);
    for (const auto& [id, tiles] : std::exchange(renewed, {})) {
      catalog::write_mark_tiles(session.database(), id, tiles);
    }
    session.commit();
  };
  for (std::size_t done = 0; const auto& marked : by_path) {
    monitor.progress("Reading marks", done++, by_path.size());
    FileOutline file;
    if (failure_of([&] { file = identified(collection_, marked.first, monitor); })) continue;
    for (const catalog::ClassMark& mark : marked.second) {
      if (mark.hash != catalog::own_hash(file.hash)) continue;
      failure_of([&] { renewed.emplace(mark.id, describe(file, mark.address, monitor)); });
      if (renewed.size() == kMarksPerCommit) commit();
    }
  }
  commit();
}

std::optional<KeptTiles> MarkReader::kept(catalog::Database& database, catalog::MarkId id) const {
  const std::string bands = band_settings(format_.settings());
  std::vector<MarkTiles> all = catalog::read_mark_tiles(database, id);
  std::ranges::stable_partition(all, [](const MarkTiles& each) { return each.picture.width > 0; });
  KeptTiles kept;
  Vectors vectors;
  for (const Extractor& extractor : format_.extractors()) {
    const auto found = std::ranges::find_if(all, [&](const MarkTiles& each) {
      return each.extractor == extractor.id && fits(each, extractor, tile_size()) &&
             (each.band_settings.empty() || each.band_settings == bands) &&
             (vectors.empty() || each.cells == kept.cells);
    });
    if (found == all.end()) return {};
    kept = {found->picture, found->cells};
    vectors[extractor.id] = std::move(found->vectors);
  }
  kept.vectors = labelling::Matrix(std::max<std::size_t>(kept.cells.size(), 1), format_.dim());
  kept.vectors.values = format_.join(vectors);
  return kept;
}

}  // namespace quadrat::semantic
