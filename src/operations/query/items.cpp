#include "operations/query/items.h"

#include <algorithm>
#include <cmath>

#include "records/frame_times.h"
#include "storage/catalog/database.h"

namespace quadrat {
namespace {

// The cells of the grid that overlap a region, as columns and rows.
Region cells_over(const TileGrid& grid, const Region& region, int margin) {
  const int size = grid.tile_size;
  const Region pixels = intersection(
      {region.x - margin, region.y - margin, region.width + 2 * margin, region.height + 2 * margin},
      {0, 0, grid.columns * size, grid.rows * size});
  if (pixels.empty()) return {};
  const int column = pixels.x / size;
  const int row = pixels.y / size;
  return {column, row, (pixels.x + pixels.width - 1) / size - column + 1,
          (pixels.y + pixels.height - 1) / size - row + 1};
}

}  // namespace

std::pair<int, int> Items::FileFacts::shot_of(int frame) const {
  const auto shot_at = [&](const Frame& key) {
    return std::ranges::upper_bound(content.info.shots, key.time, {}, &Shot::start);
  };
  const auto [first, end] =
      std::ranges::equal_range(frames, shot_at(frames.at(frame)), {}, shot_at);
  return {first - frames.begin(), end - frames.begin() - 1};
}

const Items::FileFacts& Items::facts(catalog::FileId file) {
  if (const auto known = facts_.find(file); known != facts_.end()) return known->second;
  catalog::Database& database = snapshot_.database();
  FileFacts facts{.file = catalog::find_file(database, file).value()};
  facts.content = catalog::read_content(database, facts.file.content);
  if (facts.content.info.kind == Kind::video) {
    facts.frames = catalog::read_frame_times(database, facts.content.id);
  }
  return facts_.emplace(file, std::move(facts)).first->second;
}

Address Items::address(const Segment::Row& row) {
  // A whole picture needs only its path, and --keep may name a million of them.
  if (row.cell < 0 && !facts_.contains(row.file)) {
    catalog::Rows picture = snapshot_.database().query(
        "SELECT path FROM files JOIN contents ON contents.id = content "
        "WHERE files.id = ? AND kind = 'picture'",
        {row.file});
    if (picture.next()) return {picture.text(0)};
  }
  const auto& [file, content, frames] = facts(row.file);
  Address address{file.path};
  if (!frames.empty()) address.time = frames.at(row.frame).time;
  if (row.cell >= 0) {
    address.region =
        TileGrid(content.info.size, index().format.settings().tile_size).region(row.cell);
  }
  return address;
}

std::optional<Bounds> Items::bounds(const Segment::Row& row) {
  const MediaInfo& info = facts(row.file).content.info;
  if (!info.footprint) return std::nullopt;
  if (row.cell < 0) return info.footprint->bounds;
  const TileGrid grid(info.size, index().format.settings().tile_size);
  return info.footprint->bounds_of(grid.region(row.cell), info.size);
}

Hit Items::hit(const Candidate& candidate) {
  const Segment::Row& row = index().row(candidate.row);
  const auto& [file, content, frames] = facts(row.file);
  Hit hit{.address = address(row),
          .distance = std::sqrt(candidate.dist2),
          .score = candidate.score,
          .size = content.info.size,
          .date = file.date,
          .bounds = bounds(row),
          .content = content.id,
          .frame = row.frame};
  if (const auto& footprint = content.info.footprint_of(row.frame)) {
    const Region whole{0, 0, hit.size.width, hit.size.height};
    hit.outline = footprint->outline_of(hit.address.region.value_or(whole), hit.size);
  }
  if (!frames.empty()) {
    const auto [first, last] =
        candidate.first_and_last_frame.value_or(std::pair(row.frame, row.frame));
    if (candidate.time) hit.address.time = candidate.time;
    hit.start = frames.at(first).start;
    hit.end = frames.at(last).end;
  }
  return hit;
}

std::vector<RowId> Items::rows_at(const Address& address, int margin) {
  const auto file = catalog::find_file(snapshot_.database(), address.path.string());
  if (!file) return {};
  const FileFacts& known = facts(file->id);
  const TileGrid grid(known.content.info.size, index().format.settings().tile_size);
  const Region whole{0, 0, known.content.info.size.width, known.content.info.size.height};
  const Region cells = cells_over(grid, address.region.value_or(whole), margin);

  std::vector<RowId> rows;
  const auto add = [&](int frame, int cell) {
    if (const auto row = index().find({file->id, frame, cell})) rows.push_back(*row);
  };
  for (auto [frame, end] = frames_at(known.frames, address); frame < end; ++frame) {
    if (index().format.level() == Level::frames) {
      add(frame, -1);
      continue;
    }
    for (int y = cells.y; y < cells.y + cells.height; ++y) {
      for (int x = cells.x; x < cells.x + cells.width; ++x) add(frame, y * grid.columns + x);
    }
  }
  return rows;
}

bool Items::ranks_before(const Candidate& a, const Candidate& b) {
  if (a.score != b.score) return a.score > b.score;
  if (a.dist2 != b.dist2) return a.dist2 < b.dist2;
  if (a.row.part == b.row.part) return a.row < b.row;  // a segment is in order of address
  return facts(index().row(a.row).file).file.path < facts(index().row(b.row).file).file.path;
}

}  // namespace quadrat
