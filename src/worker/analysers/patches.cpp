// Tiles by a model's patch embeddings. The picture is cut into squares of a few tiles from its top
// left, the model looks at each square, and a tile gets the mean of its patches. So a tile's vector
// knows of its neighbours, and one run of the model serves many tiles.

#include <algorithm>
#include <map>

#include "base/parallel.h"
#include "worker/analysers/analyser.h"
#include "worker/embedding/encoders.h"
#include "worker/media/pixels.h"

namespace quadrat::analysers {
namespace {

constexpr int kSquarePixels = 256;  // about what the models take
constexpr int kMostTilesAcross = 8;
constexpr int kMostSampledAcross = 4;
constexpr int kSquaresPerReport = 8;  // for each thread

// The part of a square that the picture has, completed by reflection.
Image reflected(const Image& part, int side) {
  const auto fold = [](int position, int length) {
    position %= 2 * length;
    return static_cast<std::size_t>(std::min(position, 2 * length - 1 - position));
  };
  Image square = media::blank_image({side, side});
  auto out = square.rgb.begin();
  for (int y = 0; y < side; ++y) {
    const std::size_t row = fold(y, part.size.height) * part.size.width;
    for (int x = 0; x < side; ++x) {
      out = std::copy_n(&part.rgb[3 * (row + fold(x, part.size.width))], 3, out);
    }
  }
  return square;
}

media::Box box_within(const Region& square, const Region& part) {
  const double side = square.width;
  return {(part.x - square.x) / side, (part.y - square.y) / side, part.width / side,
          part.height / side};
}

// Where the squares start that a length touches, or an even sample of them.
std::vector<int> sampled_starts(int start, int length, int side) {
  const int first = start / side;
  const int count = (start + length - 1) / side - first + 1;
  const int taken = std::min(count, kMostSampledAcross);
  std::vector<int> starts(taken);
  for (int i = 0; i < taken; ++i) starts[i] = (first + (2 * i + 1) * count / (2 * taken)) * side;
  return starts;
}

// A multiple of the tile's side.
int square_side(int tile_size) {
  return tile_size * std::clamp((kSquarePixels + tile_size / 2) / tile_size, 1, kMostTilesAcross);
}

std::vector<float> describe(const TileWindow& window, const ExtractSettings& settings) {
  const auto encoder = embedding::picture_encoder(settings.model);
  const std::size_t dim = parse_model(settings.model).value().patch_dim;
  const TileGrid& grid = window.grid;
  const auto cells = window.cells;
  const int side = square_side(grid.tile_size);
  std::map<Region, std::vector<std::size_t>> by_square;  // positions in `cells`
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Region tile = grid.region(cells[i]);
    by_square[{tile.x / side * side, tile.y / side * side, side, side}].push_back(i);
  }
  const std::vector<std::pair<Region, std::vector<std::size_t>>> squares(by_square.begin(),
                                                                         by_square.end());
  std::vector<float> vectors(cells.size() * dim);
  const std::size_t batch = kSquaresPerReport * thread_count(window.threads);
  for (std::size_t first = 0; first < squares.size(); first += batch) {
    if (first > 0) window.on_progress(static_cast<double>(first) / squares.size());
    parallel_for(std::min(batch, squares.size() - first), window.threads, [&](std::size_t number) {
      const auto& [square, positions] = squares[first + number];
      const Region part = window.within(intersection(square, window.region));
      const embedding::PatchMap map =
          encoder->patches(reflected(media::crop(window.pixels, part), side));
      for (const std::size_t i : positions) {
        const std::span vector(&vectors[i * dim], dim);
        map.add(box_within(square, grid.region(cells[i])), vector);
        embedding::normalise(vector);
      }
    });
  }
  return vectors;
}

// The mean of the patches under the region. A large one is sampled.
std::vector<float> describe_region(media::PixelSource& source, const Region& region,
                                   const ExtractSettings& settings) {
  const auto encoder = embedding::picture_encoder(settings.model);
  const int side = square_side(settings.tile_size);
  // Within the grid, the model sees just what it saw for the stored tiles.
  const TileGrid grid(source.info().size, settings.tile_size);
  const Region tiled{0, 0, grid.columns * grid.tile_size, grid.rows * grid.tile_size};
  const Region limit = intersection(region, tiled) == region ? tiled : source.whole();

  std::vector<float> sum(parse_model(settings.model).value().patch_dim);
  for (const int top : sampled_starts(region.y, region.height, side)) {
    for (const int left : sampled_starts(region.x, region.width, side)) {
      const Region square{left, top, side, side};
      const Region part = intersection(square, limit);
      encoder->patches(reflected(source.read(part, part.size()), side))
          .add(box_within(square, intersection(square, region)), sum);
    }
  }
  embedding::normalise(sum);
  return sum;
}

const Registration kRegistration("patches", TileAnalyser{square_side, describe, describe_region});

}  // namespace
}  // namespace quadrat::analysers
