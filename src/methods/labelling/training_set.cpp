#include "methods/labelling/training_set.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "quadrat/base/image.h"

namespace quadrat::labelling {
namespace {

constexpr int kLargestPatch = 36;  // cells along a side
constexpr int kMargin = 3;         // as far as surroundings reach
constexpr int kBlock = 6;          // the side of a block that is held out
constexpr std::size_t kBackground = 4096;

// Equal parts of a grid, none larger than a patch.
std::vector<Region> partition(int columns, int rows) {
  const int across = (columns + kLargestPatch - 1) / kLargestPatch;
  const int down = (rows + kLargestPatch - 1) / kLargestPatch;
  const auto edge = [](std::int64_t i, int cells, int parts) {
    return static_cast<int>(i * cells / parts);
  };
  std::vector<Region> parts;
  for (int j = 0; j < down; ++j) {
    for (int i = 0; i < across; ++i) {
      const int x = edge(i, columns, across);
      const int y = edge(j, rows, down);
      parts.push_back({x, y, edge(i + 1, columns, across) - x, edge(j + 1, rows, down) - y});
    }
  }
  return parts;
}

// The cells of `part` within kMargin of a labelled one, ascending.
std::vector<std::uint32_t> cells_near_labels(Region part, int columns,
                                             std::span<const Label> truth) {
  std::vector<bool> near(part.size().area());
  for (int y = 0; y < part.height; ++y) {
    for (int x = 0; x < part.width; ++x) {
      if (truth[static_cast<std::size_t>(part.y + y) * columns + part.x + x] == kNoLabel) continue;
      const Region reach =
          intersection({x - kMargin, y - kMargin, 2 * kMargin + 1, 2 * kMargin + 1},
                       {0, 0, part.width, part.height});
      for (int row = reach.y; row < reach.y + reach.height; ++row) {
        std::fill_n(near.begin() + row * part.width + reach.x, reach.width, true);
      }
    }
  }
  std::vector<std::uint32_t> cells;
  for (std::uint32_t i = 0; i < near.size(); ++i) {
    if (near[i]) cells.push_back(i);
  }
  return cells;
}

// Deals groups of tiles to the folds, each to the one that has least of its classes so far. Returns
// whether nearly every class has a fair part outside its fullest fold.
bool deal(const std::vector<std::size_t>& groups, Samples& samples) {
  std::map<std::size_t, Rows> members;
  for (std::size_t tile = 0; tile < groups.size(); ++tile) members[groups[tile]].push_back(tile);
  std::vector<double> totals(samples.classes);
  for (const std::size_t tile : samples.labelled()) ++totals[samples.labels[tile]];

  std::vector<std::array<double, kFolds>> parts(samples.classes);
  for (const auto& [group, tiles] : members) {
    std::array<double, kFolds> crowding{};
    for (const Label label : select(samples.labels, tiles)) {
      if (label == kNoLabel) continue;
      for (std::size_t f = 0; f < kFolds; ++f) crowding[f] += parts[label][f] / totals[label];
    }
    const std::size_t fold = std::ranges::min_element(crowding) - crowding.begin();
    for (const std::size_t tile : tiles) {
      samples.folds[tile] = fold;
      const Label label = samples.labels[tile];
      if (label != kNoLabel) parts[label][fold] += 1 / totals[label];
    }
  }
  const auto present = std::ranges::count_if(totals, [](double total) { return total > 0; });
  const auto lumped =
      std::ranges::count_if(parts, [](const auto& part) { return std::ranges::max(part) > 0.75; });
  return 4 * lumped < present;
}

// A map's areas mostly end at another class, and examples at tiles with no label.
bool classes_meet(const Lattice& lattice, std::span<const Label> labels) {
  std::size_t borders = 0;
  std::size_t open_edges = 0;
  for (std::size_t tile = 0; tile < labels.size(); ++tile) {
    for (const std::uint32_t other : lattice[tile]) {
      if (labels[tile] == kNoLabel || other == Lattice::kNone) continue;
      if (labels[other] != labels[tile]) ++(labels[other] == kNoLabel ? open_edges : borders);
    }
  }
  return 5 * borders > open_edges;
}

}  // namespace

void TrainingSet::add(const Scene& scene, std::span<const Label> truth, std::size_t source) {
  sample_background(scene.vectors);
  for (const Region& part : partition(scene.columns, scene.rows)) {
    Patch patch{{part.width, part.height}, {}, source, random_()};
    Rows tiles;
    for (const std::uint32_t local : cells_near_labels(part, scene.columns, truth)) {
      const std::uint32_t cell =
          (part.y + local / part.width) * scene.columns + part.x + local % part.width;
      const auto found = std::ranges::lower_bound(scene.cells, cell);
      if (found == scene.cells.end() || *found != cell) continue;
      tiles.push_back(found - scene.cells.begin());
      patch.scene.cells.push_back(local);
      patch.labels.push_back(truth[cell]);
      if (truth[cell] != kNoLabel) ++given_[truth[cell]];
    }
    if (tiles.empty()) continue;
    patch.scene.vectors = scene.vectors.select(tiles);
    patches_.push_back(std::move(patch));
    tiles_kept_ += tiles.size();
    if (tiles_kept_ > most_tiles_ + most_tiles_ / 4) drop_excess();
  }
}

// Reservoir sampling.
void TrainingSet::sample_background(const Matrix& vectors) {
  for (std::size_t tile = 0; tile < vectors.rows; ++tile) {
    background_.columns = vectors.columns;
    const std::uint64_t place = random_() % ++tiles_seen_;
    if (background_.rows < kBackground) {
      background_.append(vectors[tile]);
    } else if (place < kBackground) {
      std::ranges::copy(vectors[tile], background_[place].begin());
    }
  }
}

// The class with the fewest tiles so far takes its next patch, until the room is used.
std::vector<bool> TrainingSet::patches_to_keep() const {
  std::vector<bool> keep(patches_.size(), tiles_kept_ <= most_tiles_);
  Rows order = spread(patches_.size(), patches_.size());
  std::ranges::sort(order, std::greater(), [&](std::size_t i) { return patches_[i].lot; });
  std::map<Label, Rows> waiting;
  for (const std::size_t i : order) {
    for (const Label label : patches_[i].labels) {
      if (label == kNoLabel) continue;
      if (Rows& queue = waiting[label]; queue.empty() || queue.back() != i) queue.push_back(i);
    }
  }
  std::array<std::size_t, kNoLabel + 1> kept{};
  for (std::size_t tiles = 0; tiles < most_tiles_ && !waiting.empty();) {
    const auto neediest =
        std::ranges::min_element(waiting, {}, [&](const auto& entry) { return kept[entry.first]; });
    const std::size_t i = neediest->second.back();
    neediest->second.pop_back();
    if (neediest->second.empty()) waiting.erase(neediest);
    if (keep[i]) continue;
    keep[i] = true;
    tiles += patches_[i].labels.size();
    for (const Label label : patches_[i].labels) ++kept[label];
  }
  return keep;
}

void TrainingSet::drop_excess() {
  const std::vector<bool> keep = patches_to_keep();
  std::vector<Patch> all = std::exchange(patches_, {});
  tiles_kept_ = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!keep[i]) continue;
    tiles_kept_ += all[i].labels.size();
    patches_.push_back(std::move(all[i]));
  }
}

TrainingSet::Folded TrainingSet::fold() const {
  Folded folded{{.points = Matrix(0, background_.columns), .classes = given_.size()}};
  Samples& samples = folded.samples;
  std::vector<std::size_t> pictures;
  std::vector<std::size_t> blocks;
  const std::vector<bool> keep = patches_to_keep();
  for (std::size_t i = 0; i < patches_.size(); ++i) {
    if (!keep[i]) continue;
    const auto& [scene, labels, source, lot] = patches_[i];
    folded.lattice.append(scene.lattice());
    for (std::size_t tile = 0; tile < labels.size(); ++tile) {
      samples.points.append(scene.vectors[tile]);
      samples.labels.push_back(labels[tile]);
      pictures.push_back(source);
      const std::size_t x = scene.cells[tile] % scene.columns / kBlock;
      const std::size_t y = scene.cells[tile] / scene.columns / kBlock;
      blocks.push_back((i * kLargestPatch + y) * kLargestPatch + x);
    }
  }
  samples.are_picked = is_sparse() && !classes_meet(folded.lattice, samples.labels);
  samples.folds.resize(samples.labels.size());
  if (deal(pictures, samples)) {
    folded.held_out = "pictures";
  } else if (deal(blocks, samples)) {
    folded.held_out = "blocks";
  } else {
    deal(spread(blocks.size(), blocks.size()), samples);
    folded.held_out = "tiles";
  }
  return folded;
}

}  // namespace quadrat::labelling
