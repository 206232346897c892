#include "worker/analysers/tiles.h"

#include <algorithm>
#include <bit>

#include "base/parallel.h"
#include "methods/features/features.h"
#include "records/model.h"
#include "worker/analysers/patches.h"

namespace quadrat::analysers {
namespace {

constexpr std::size_t kTilesPerRun = 2048;
constexpr int kMostSquaresAcross = 32;  // a larger region is sampled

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

Region within(const Region& window, const Region& tile) {
  return {tile.x - window.x, tile.y - window.y, tile.width, tile.height};
}

std::vector<std::uint32_t> cells_with_data(const TileGrid& grid, const Region& window,
                                           const Image& pixels) {
  const int side = grid.tile_size;
  std::vector<std::uint32_t> cells;
  for (int row = window.y / side; row * side < window.y + window.height; ++row) {
    for (int column = window.x / side; column * side < window.x + window.width; ++column) {
      const auto cell = static_cast<std::uint32_t>(row * grid.columns + column);
      const Region tile = within(window, grid.region(cell));
      if (2 * pixels_with_data(pixels, tile) >= tile.size().area()) cells.push_back(cell);
    }
  }
  return cells;
}

// Where squares of `side` start so as to cover a length evenly. One that is too short for a square
// is widened about its middle, within `limit`.
std::vector<int> square_starts(int start, int length, int side, int limit) {
  if (length <= side) return {std::clamp(start + (length - side) / 2, 0, limit - side)};
  const int count = std::min((length + side - 1) / side, kMostSquaresAcross);
  std::vector<int> starts(count);
  for (int i = 0; i < count; ++i) starts[i] = start + (length - side) * i / (count - 1);
  return starts;
}

// A power of two keeps the scale of a square smaller than a tile: it is not resampled.
int square_side(const Region& region, Size picture, int tile_size) {
  const int shortest = std::min(region.width, region.height);
  const auto smaller = static_cast<int>(std::bit_floor<unsigned>(shortest));
  const int side = shortest >= tile_size ? tile_size : std::max(smaller, features::kSmallestTile);
  return std::min({side, picture.width, picture.height});
}

TileRun describe_cells(const TileGrid& grid, const Region& window, const Image& pixels,
                       std::span<const std::uint32_t> cells, int frame, int threads) {
  const Extractor extractor = features::tile_extractor(grid.tile_size);
  const std::size_t dim = extractor.dim();
  TileRun run{
      frame, extractor.id, {cells.begin(), cells.end()}, std::vector<float>(cells.size() * dim)};
  parallel_for(cells.size(), threads, [&](std::size_t i) {
    features::describe_tile(pixels, within(window, grid.region(cells[i])),
                            {&run.vectors[i * dim], dim});
  });
  return run;
}

}  // namespace

void describe_tiles(media::PixelSource& source, int frame, const ExtractSettings& settings,
                    int threads, const Sink& sink) {
  const TileGrid grid(source.info().size, settings.tile_size);
  if (grid.cells() == 0 || !sink.on_tiles) return;
  const int side = grid.tile_size;
  const Region tiled{0, 0, grid.columns * side, grid.rows * side};
  const auto patches = patch_extractor(settings);
  double done = 0;
  const auto describe_window = [&](const Region& scanned, const Image& pixels) {
    const Region window = intersection(scanned, tiled);
    const double share = 1.0 * window.size().area() / tiled.size().area();
    const auto report = [&](double fraction) {
      if (sink.on_progress) sink.on_progress(done + share * fraction);
    };
    const auto cells = cells_with_data(grid, window, pixels);
    const std::vector<float> embeddings =
        patches ? describe_patches(settings.model, grid, window, pixels, cells, threads, report)
                : std::vector<float>();
    for (std::size_t first = 0; first < cells.size(); first += kTilesPerRun) {
      const auto some =
          std::span(cells).subspan(first, std::min(kTilesPerRun, cells.size() - first));
      sink.on_tiles(describe_cells(grid, window, pixels, some, frame, threads));
      if (!patches) continue;
      const auto theirs =
          std::span(embeddings).subspan(first * patches->dim(), some.size() * patches->dim());
      sink.on_tiles(
          {frame, patches->id, {some.begin(), some.end()}, {theirs.begin(), theirs.end()}});
    }
    if (window != tiled) report(1);
    done += share;
  };
  source.scan(patches ? patch_square_side(side) : side, threads, describe_window);
}

Vectors describe_as_tile(media::PixelSource& source, const Region& region,
                         const ExtractSettings& settings) {
  const Extractor extractor = features::tile_extractor(settings.tile_size);
  const Size picture = source.info().size;
  const int side = square_side(region, picture, settings.tile_size);
  const auto lefts = square_starts(region.x, region.width, side, picture.width);
  const auto tops = square_starts(region.y, region.height, side, picture.height);
  Region window{lefts.front(), tops.front(), lefts.back() + side - lefts.front(),
                tops.back() + side - tops.front()};
  if (window.size().area() > media::kWindowPixels) window.height = side;  // a row at a time

  std::vector<float> mean(extractor.dim());
  std::vector<float> vector(extractor.dim());
  double total = 0;
  Image pixels;
  for (const int top : tops) {
    if (pixels.rgb.empty() || top + side > window.y + window.height) {
      window.y = top;
      pixels = source.read(window, window.size());
    }
    for (const int left : lefts) {
      const Region square = within(window, {left, top, side, side});
      const auto weight = static_cast<double>(pixels_with_data(pixels, square));
      if (weight == 0) continue;
      total += weight;
      features::describe_tile(pixels, square, vector);
      for (std::size_t i = 0; i < mean.size(); ++i) {
        mean[i] += static_cast<float>((vector[i] - mean[i]) * (weight / total));
      }
    }
  }
  if (total == 0) return {};
  Vectors means{{extractor.id, std::move(mean)}};
  if (const auto patches = patch_extractor(settings)) {
    means[patches->id] = describe_region_patches(settings, source, region);
  }
  return means;
}

}  // namespace quadrat::analysers
