#include "operations/ranking/items.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "records/frame_times.h"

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

std::optional<Bounds> bounds_of(const MediaInfo& info, int frame,
                                const std::optional<Region>& region) {
  const auto& footprint = info.footprint_of(frame);
  if (!footprint) return std::nullopt;
  return region ? footprint->bounds_of(*region, info.size_of(frame)) : footprint->bounds;
}

}  // namespace

std::pair<int, int> FileFacts::frames_at(const Address& address) const {
  if (info.pages.empty()) return quadrat::frames_at(frames, address);
  return quadrat::frames_at(std::vector<Frame>(info.pages.size()), address);
}

std::pair<int, int> FileFacts::shot_of(int frame) const {
  const auto shot_at = [&](const Frame& key) {
    return std::ranges::upper_bound(info.shots, key.time, {}, &Shot::start);
  };
  const auto [first, end] =
      std::ranges::equal_range(frames, shot_at(frames.at(frame)), {}, shot_at);
  return {first - frames.begin(), end - frames.begin() - 1};
}

Hit hit_at(const Address& address, const FileFacts& file, int frame) {
  const Size size = file.info.size_of(frame);
  Hit hit{.address = address,
          .size = size,
          .date = file.date,
          .bounds = bounds_of(file.info, frame, address.region),
          .content = file.content,
          .frame = frame,
          .hash = file.hash};
  if (const auto& footprint = file.info.footprint_of(frame)) {
    hit.outline =
        footprint->outline_of(address.region.value_or(Region{0, 0, size.width, size.height}), size);
  }
  return hit;
}

const FileFacts& Items::facts(catalog::FileId file) {
  if (const auto known = facts_.find(file); known != facts_.end()) return known->second;
  return facts_.emplace(file, read_facts(file)).first->second;
}

TileGrid Items::grid_of(const FileFacts& file, int frame) const {
  return {file.info.size_of(frame), index().format.settings().tile_size};
}

Address Items::address(const Segment::Row& row) {
  const FileFacts& file = facts(row.file);
  Address address = frame_address(file.path, file.info, file.frames, row.frame);
  if (row.cell >= 0) address.region = grid_of(file, row.frame).region(row.cell);
  return address;
}

std::optional<Bounds> Items::bounds(const Segment::Row& row) {
  const FileFacts& file = facts(row.file);
  if (row.cell < 0) return bounds_of(file.info, row.frame, std::nullopt);
  return bounds_of(file.info, row.frame, grid_of(file, row.frame).region(row.cell));
}

Hit Items::hit(const Candidate& candidate) {
  const Segment::Row& row = index().row(candidate.row);
  const FileFacts& file = facts(row.file);
  Hit hit = hit_at(Items::address(row), file, row.frame);
  hit.distance = std::sqrt(candidate.dist2);
  hit.score = candidate.score;
  hit.presence = presence(row.file);
  if (!file.frames.empty()) {
    const auto [first, last] =
        candidate.first_and_last_frame.value_or(std::pair(row.frame, row.frame));
    if (candidate.time) hit.address.time = candidate.time;
    hit.start = file.frames.at(first).start;
    hit.end = file.frames.at(last).end;
  }
  return hit;
}

std::vector<RowId> Items::rows_at(const Address& address, int margin) {
  const auto id = find(address.path.string());
  if (!id) return {};
  const FileFacts& file = facts(*id);

  std::vector<RowId> rows;
  const auto add = [&](int frame, int cell) {
    if (const auto row = index().find({*id, frame, cell})) rows.push_back(*row);
  };
  for (auto [frame, end] = file.frames_at(address); frame < end; ++frame) {
    if (index().format.level() == Level::frames) {
      add(frame, -1);
      continue;
    }
    const TileGrid grid = grid_of(file, frame);
    const Size size = file.info.size_of(frame);
    const Region cells =
        cells_over(grid, address.region.value_or(Region{0, 0, size.width, size.height}), margin);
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
  return facts(index().row(a.row).file).path < facts(index().row(b.row).file).path;
}

void Items::sort(std::span<Candidate> candidates) {
  std::ranges::sort(candidates, std::bind_front(&Items::ranks_before, this));
}

void Items::merge(std::vector<Candidate>& ranking, std::span<const Candidate> more,
                  std::size_t count) {
  const auto added = ranking.insert(ranking.end(), more.begin(), more.end());
  std::ranges::inplace_merge(ranking, added, std::bind_front(&Items::ranks_before, this));
  ranking.resize(std::min(ranking.size(), count));
}

}  // namespace quadrat
