#include "methods/copies/reproduction.h"

#include <numeric>
#include <span>

#include "methods/landmarks/least_squares.h"

namespace quadrat::copies {
namespace {

using landmarks::LeastSquares;

constexpr int kReach = 3;         // of the filter, in pixels
constexpr int kHighestOrder = 5;  // u + v; beyond it resamplers differ in their aliases
constexpr std::size_t kLeastBlocks = 6;
constexpr float kAboveNoise = 15;  // levels

// What any symmetric filter changes is close to a weighted sum of these.
LeastSquares::Row terms_at(const Derivation& derivation, int x, int y) {
  const Channel& source = derivation.source;
  const float middle = source.row(y)[x];
  const auto ring = [&](int a, int b) {
    return source.row(y + b)[x + a] + source.row(y - b)[x - a] + source.row(y + a)[x - b] +
           source.row(y - a)[x + b] - 4 * middle;
  };
  return {1,
          middle - 128,
          ring(1, 0),
          ring(1, 1),
          ring(2, 0),
          ring(2, 1) + ring(1, 2),
          ring(kReach, 0),
          derivation.aliases.row(y)[x]};
}

void for_each_pixel(std::span<const Region> blocks, const auto& visit) {
  for (const Region& block : blocks) {
    for (int y = block.y; y < block.y + kBlockSide; ++y) {
      for (int x = block.x; x < block.x + kBlockSide; ++x) visit(x, y);
    }
  }
}

Channel filtered_source(const Derivation& derivation, std::span<const Region> blocks) {
  LeastSquares equations;
  for_each_pixel(blocks, [&](int x, int y) {
    equations.add(terms_at(derivation, x, y),
                  derivation.picture.row(y)[x] - derivation.source.row(y)[x]);
  });
  const LeastSquares::Row weights = equations.solve();
  Channel filtered = derivation.source;
  for_each_pixel(blocks, [&](int x, int y) {
    const LeastSquares::Row terms = terms_at(derivation, x, y);
    filtered.row(y)[x] += std::transform_reduce(terms.begin(), terms.end(), weights.begin(), 0.0F);
  });
  return filtered;
}

std::vector<Block> spectra_of(const Channel& channel, std::span<const Region> blocks) {
  std::vector<Block> spectra;
  for (const Region& block : blocks) spectra.push_back(spectrum_of(levels_in(channel, block)));
  return spectra;
}

// By large values only, since an encoder rounds the small ones to zero.
float response_at(int frequency, std::span<const Block> picture, std::span<const Block> source) {
  float products = 2 * kAboveNoise * kAboveNoise;
  float squares = products;
  for (int i = 0; i < kBlockSide * kBlockSide; ++i) {
    if (std::lround(std::hypot(i % kBlockSide, i / kBlockSide)) != frequency) continue;
    for (std::size_t block = 0; block < source.size(); ++block) {
      if (std::abs(source[block][i]) < kAboveNoise) continue;
      products += picture[block][i] * source[block][i];
      squares += source[block][i] * source[block][i];
    }
  }
  return products / squares;
}

// The root mean square of the low frequencies in which two blocks differ.
float distance(const Block& first, const Block& second) {
  float sum = 0;
  float count = 0;
  for (int i = 1; i < kBlockSide * kBlockSide; ++i) {
    if (i % kBlockSide + i / kBlockSide > kHighestOrder) continue;
    sum += (first[i] - second[i]) * (first[i] - second[i]);
    ++count;
  }
  return std::sqrt(sum / count);
}

// Of each block, from the flattest to the busiest.
std::vector<float> errors_of(std::span<const Block> picture, std::span<const Block> made) {
  std::vector<std::pair<float, float>> ranked(picture.size());
  for (std::size_t i = 0; i < picture.size(); ++i) {
    ranked[i] = {distance(picture[i], {}), distance(picture[i], made[i])};
  }
  std::ranges::sort(ranked);
  std::vector<float> errors(ranked.size());
  std::ranges::transform(ranked, errors.begin(), &std::pair<float, float>::second);
  return errors;
}

}  // namespace

std::optional<Reproduction> reproduce(const Derivation& derivation, std::vector<Region> blocks,
                                      std::vector<Region> unclipped,
                                      const std::optional<Lattice>& lattice) {
  const auto is_at_border = [size = derivation.picture.size](const Region& block) {
    return std::min({block.x, block.y, size.width - block.x - block.width,
                     size.height - block.y - block.height}) < kReach;
  };
  std::erase_if(blocks, is_at_border);
  std::erase_if(unclipped, is_at_border);
  const bool has_enough_unclipped = unclipped.size() >= 4 * kLeastBlocks;
  if (has_enough_unclipped) blocks = std::move(unclipped);
  if (blocks.size() < kLeastBlocks) return std::nullopt;

  Reproduction result;
  const std::vector<Block> picture = spectra_of(derivation.picture, blocks);
  const std::vector<Block> source = spectra_of(derivation.source, blocks);
  for (int frequency = 0; float& factor : result.response) {
    factor = response_at(++frequency, picture, source);
  }
  const std::vector<Block> made = spectra_of(filtered_source(derivation, blocks), blocks);
  const std::vector<float> errors = errors_of(picture, made);
  std::vector flat(errors.begin(), errors.begin() + std::ssize(errors) / 6);
  std::vector busy(errors.begin() + std::ssize(errors) / 2, errors.end());
  result.error_where_busy = median(busy);
  // Black and white swallow grain, and take pixels off their lattice.
  result.error_where_flat = has_enough_unclipped ? median(flat) : result.error_where_busy;
  if (lattice && has_enough_unclipped) result.fit = lattice->fit(picture, made);
  return result;
}

}  // namespace quadrat::copies
