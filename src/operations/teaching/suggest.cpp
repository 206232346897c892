#include "quadrat/semantic/suggest.h"

#include <algorithm>

#include "operations/teaching/item_frames.h"
#include "quadrat/semantic/label.h"
#include "quadrat/semantic/marks.h"
#include "records/frame_times.h"

namespace quadrat::semantic {
namespace {

using labelling::kNoLabel;

constexpr std::size_t kSampledFiles = 48;
constexpr int kMostSuggestions = 1000;
constexpr double kCrowdingPenalty =
    0.05;  // added to a margin for each tile already taken from a frame

double margin_at(const labelling::Layout& layout, std::size_t cell) {
  return layout.probability(cell, 0) - layout.probability(cell, 1);
}

// The least certain cells of one frame, no two of them neighbours.
std::vector<std::uint32_t> doubtful_cells(const labelling::Layout& layout, std::vector<bool> taken,
                                          std::size_t count) {
  labelling::Rows order = labelling::spread(layout.cells(), layout.cells());
  std::ranges::stable_sort(order, {}, [&](std::size_t cell) { return margin_at(layout, cell); });
  std::vector<std::uint32_t> cells;
  for (const std::size_t cell : order) {
    if (cells.size() == count) break;
    if (taken[cell] || layout.at(cell) == kNoLabel) continue;
    cells.push_back(cell);
    const int x = static_cast<int>(cell % layout.columns);
    const int y = static_cast<int>(cell / layout.columns);
    const Region around = intersection({x - 1, y - 1, 3, 3}, {0, 0, layout.columns, layout.rows});
    for (int row = around.y; row < around.y + around.height; ++row) {
      std::fill_n(taken.begin() + row * layout.columns + around.x, around.width, true);
    }
  }
  return cells;
}

std::vector<bool> marked_cells(const std::vector<catalog::Mark>& marks, const Address& frame,
                               const TileGrid& grid) {
  std::vector<bool> marked(grid.cells());
  for (const catalog::Mark& mark : marks) {
    const double apart = std::abs(mark.address.time.value_or(0) - frame.time.value_or(0));
    if (mark.address.path != frame.path || apart > kTimeTolerance) continue;
    for (const std::uint32_t cell : cells_of(mark.address, grid)) marked[cell] = true;
  }
  return marked;
}

Suggestion suggestion_at(Address frame, const TileGrid& grid, std::uint32_t cell,
                         const labelling::Layout& layout, const Classes& classes) {
  frame.region = grid.region(cell);
  Suggestion suggestion{std::move(frame)};
  for (std::size_t rank = 0; rank < std::min(labelling::Layout::kRanks, classes.size()); ++rank) {
    suggestion.labels.emplace_back(classes[layout.at(cell, rank)].name,
                                   layout.probability(cell, rank));
  }
  return suggestion;
}

}  // namespace

std::vector<Suggestion> suggest(Collection& collection, const std::vector<Address>& items,
                                int count, const Monitor& monitor) {
  if (count < 1 || count > kMostSuggestions) {
    throw UsageError("k is {}, not from 1 to {}", count, kMostSuggestions);
  }
  const StoredLabeller labeller = load_labeller(collection);
  const std::vector<catalog::Mark> marks = read_teaching(collection).marks;
  const ItemFrames chosen(collection, items, monitor);
  std::vector<std::filesystem::path> files = chosen.files();
  if (items.empty() && !files.empty()) {
    std::ranges::rotate(files, files.begin() + labeller.id % std::ssize(files));
    files = labelling::select(files, labelling::spread(files.size(), kSampledFiles));
  }

  std::multimap<double, Suggestion> best;
  const auto consider = [&](const LabelledFile& file) {
    if (!file.failure.empty()) {
      monitor.warn(fmt::format("{}: {}", file.outline.path.string(), file.failure));
      return;
    }
    const TileGrid grid(file.outline.info.size, labeller->tiles.tile_size);
    for (const std::size_t frame : chosen.frames_of(file.outline)) {
      const Address address = file.outline.address(frame);
      const labelling::Layout& layout = file.layouts[frame];
      double penalty = 0;
      for (const auto cell : doubtful_cells(layout, marked_cells(marks, address, grid), count)) {
        best.emplace(margin_at(layout, cell) + penalty,
                     suggestion_at(address, grid, cell, layout, labeller->classes));
        if (std::ssize(best) > count) best.erase(std::prev(best.end()));
        penalty += kCrowdingPenalty;
      }
    }
  };
  label_files(collection, labeller, files, labelling::Context::full, monitor, consider);

  std::vector<Suggestion> suggestions;
  for (auto& [rank, suggestion] : best) suggestions.push_back(std::move(suggestion));
  return suggestions;
}

}  // namespace quadrat::semantic
