#include "worker/analysers/tiling.h"

#include <algorithm>
#include <numeric>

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
  int unit = side;
  for (const auto& [id, analyser] : team.of_tiles)
    unit = std::lcm(unit, analyser.window_unit(side));

  double done = 0;
  source.scan(unit, threads, [&](const Region& scanned, const Image& pixels) {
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

Vectors describe_as_tile(media::PixelSource& source, const Region& region, const Team& team) {
  Vectors vectors;
  for (const auto& [id, analyser] : team.of_tiles) {
    vectors[id] = analyser.describe_region(source, region, team.settings);
    if (vectors[id].empty()) return {};
  }
  return vectors;
}

}  // namespace quadrat::analysers
