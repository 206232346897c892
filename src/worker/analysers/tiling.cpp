#include "worker/analysers/tiling.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>

namespace quadrat::analysers {
namespace {

constexpr std::size_t kTilesPerRun = 2048;

std::vector<std::uint32_t> cells_with_data(const TileWindow& window) {
  const int side = window.grid.tile_size;
  const Region& region = window.region;
  std::vector<std::uint32_t> cells;
  for (int row = region.y / side; row * side < region.y + region.height; ++row) {
    for (int column = region.x / side; column * side < region.x + region.width; ++column) {
      const auto cell = static_cast<std::uint32_t>(row * window.grid.columns + column);
      const Region tile = window.within(window.grid.region(cell));
      if (2 * pixels_with_data(window.pixels, tile) >= tile.size().area()) cells.push_back(cell);
    }
  }
  return cells;
}

void send_in_runs(int frame, const std::string& extractor, std::span<const std::uint32_t> cells,
                  std::span<const float> vectors, const Sink& sink) {
  const std::size_t dim = vectors.size() / cells.size();
  for (std::size_t first = 0; first < cells.size(); first += kTilesPerRun) {
    const auto some = cells.subspan(first, std::min(kTilesPerRun, cells.size() - first));
    const auto theirs = vectors.subspan(first * dim, some.size() * dim);
    sink.on_tiles({frame, extractor, {some.begin(), some.end()}, {theirs.begin(), theirs.end()}});
  }
}

int window_unit(const Team& team) {
  int unit = team.settings.tile_size;
  for (const auto& [id, analyser] : team.of_tiles) {
    unit = std::lcm(unit, analyser.window_unit(team.settings.tile_size));
  }
  return unit;
}

// The least region within the grid that holds the cells and ends at multiples of `unit`.
Region window_around(std::span<const std::uint32_t> cells, const TileGrid& grid, int unit) {
  const auto [west, east] =
      std::ranges::minmax(cells | std::views::transform([&](std::uint32_t cell) {
                            return grid.region(cell).x / unit;
                          }));
  const int north = grid.region(cells.front()).y / unit;
  const int south = grid.region(cells.back()).y / unit;
  return intersection(
      {west * unit, north * unit, (east - west + 1) * unit, (south - north + 1) * unit},
      {0, 0, grid.columns * grid.tile_size, grid.rows * grid.tile_size});
}

}  // namespace

std::size_t pixels_with_data(const Image& window, const Region& tile) {
  if (window.valid.empty()) return tile.size().area();
  std::size_t gaps = 0;
  for (int y = tile.y; y < tile.y + tile.height; ++y) {
    const std::uint8_t* row =
        &window.valid[static_cast<std::size_t>(y) * window.size.width + tile.x];
    gaps += std::count(row, row + tile.width, 0);
  }
  return tile.size().area() - gaps;
}

void describe_tiles(media::PixelSource& source, int frame, const Team& team, int threads,
                    const Sink& sink) {
  const int side = team.settings.tile_size;
  const TileGrid grid(source.info().size, side);
  if (team.of_tiles.empty() || grid.cells() == 0) return;
  const Region tiled{0, 0, grid.columns * side, grid.rows * side};

  double done = 0;
  source.scan(window_unit(team), threads, [&](const Region& scanned, const Image& pixels) {
    TileWindow window{.grid = grid, .region = intersection(scanned, tiled), .pixels = pixels};
    const double share = 1.0 * window.region.size().area() / tiled.size().area();
    const std::vector<std::uint32_t> cells = cells_with_data(window);
    window.cells = cells;
    window.threads = threads;
    window.on_progress = [&](double fraction) { sink.on_progress(done + share * fraction); };
    for (const auto& [id, analyser] : team.of_tiles) {
      if (cells.empty()) break;
      send_in_runs(frame, id, cells, analyser.describe(window, team.settings), sink);
    }
    if (window.region != tiled) window.on_progress(1);
    done += share;
  });
}

std::vector<TileRun> describe_cells(media::PixelSource& source,
                                    std::span<const std::uint32_t> cells, const Team& team,
                                    const std::function<void()>& on_progress) {
  constexpr int kWindowSide = 2048;
  const TileGrid grid(source.info().size, team.settings.tile_size);
  const int unit = window_unit(team);
  const int side = std::max(kWindowSide / unit, 1) * unit;
  std::map<std::pair<int, int>, std::vector<std::uint32_t>> by_window;
  for (const std::uint32_t cell : cells) {
    by_window[{grid.region(cell).y / side, grid.region(cell).x / side}].push_back(cell);
  }
  std::map<std::string, std::map<std::uint32_t, std::vector<float>>> described;
  for (const auto& [corner, wanted] : by_window) {
    on_progress();
    const Region region = window_around(wanted, grid, unit);
    const Image pixels = source.read(region, region.size());
    TileWindow window{.grid = grid, .region = region, .pixels = pixels};
    std::vector<std::uint32_t> own;
    std::ranges::set_intersection(wanted, cells_with_data(window), std::back_inserter(own));
    if (own.empty()) continue;
    window.cells = own;
    window.on_progress = [&](double) { on_progress(); };
    for (const auto& [id, analyser] : team.of_tiles) {
      const std::vector<float> vectors = analyser.describe(window, team.settings);
      const std::size_t dim = vectors.size() / own.size();
      for (std::size_t i = 0; i < own.size(); ++i) {
        described[id][own[i]].assign(vectors.begin() + i * dim, vectors.begin() + (i + 1) * dim);
      }
    }
  }
  std::vector<TileRun> runs;
  for (const auto& [id, tiles] : described) {
    TileRun& run = runs.emplace_back(TileRun{.extractor = id});
    for (const auto& [cell, vector] : tiles) {
      run.cells.push_back(cell);
      run.vectors.insert(run.vectors.end(), vector.begin(), vector.end());
    }
  }
  return runs;
}

Vectors describe_as_tile(media::PixelSource& source, const Region& region, const Team& team) {
  Vectors vectors;
  for (const auto& [id, analyser] : team.of_tiles) {
    vectors[id] = analyser.describe_region(source, region, team.settings);
    if (vectors[id].empty()) return {};
  }
  return vectors;
}

}  // namespace quadrat::analysers
