#include "quadrat/semantic/suggest.h"

#include <algorithm>
#include <map>

#include "operations/teaching/classes.h"
#include "operations/teaching/item_frames.h"
#include "quadrat/semantic/label.h"
#include "quadrat/semantic/marks.h"
#include "storage/catalog/class_marks.h"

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

// Each mark is under its hash, which also finds copies, and under its path, for unindexed files.
using MarksByFile = std::multimap<std::string, Address>;

MarksByFile marks_by_file(Collection& collection) {
  MarksByFile marks;
  for (const catalog::ClassMark& mark : catalog::read_class_marks(collection.read().database())) {
    marks.emplace(mark.hash, mark.address);
    marks.emplace(mark.address.path, mark.address);
  }
  return marks;
}

std::vector<bool> marked_cells(const MarksByFile& marks, const FileOutline& file, int frame,
                               const TileGrid& grid) {
  std::vector<bool> marked(grid.cells());
  const std::string key = file.hash.empty() ? file.path.string() : catalog::own_hash(file.hash);
  for (auto [mark, end] = marks.equal_range(key); mark != end; ++mark) {
    if (marked_frame(file, mark->second) != frame) continue;
    for (const std::uint32_t cell : cells_of(mark->second, grid)) marked[cell] = true;
  }
  return marked;
}

Suggestion suggestion_at(Address frame, const TileGrid& grid, std::uint32_t cell,
                         const labelling::Layout& layout, const Classes& classes) {
  frame.region = grid.region(cell);
  Suggestion suggestion{std::move(frame)};
  for (std::size_t rank = 0; rank < std::min(labelling::Layout::kRanks, classes.size()); ++rank) {
    const TileClass& guess = suggestion.classes.emplace_back(classes[layout.at(cell, rank)]);
    suggestion.labels.emplace_back(guess.name, layout.probability(cell, rank));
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
  const MarksByFile marks = marks_by_file(collection);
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
    for (const std::size_t number : chosen.frames_of(file.outline)) {
      const auto frame = static_cast<int>(number);
      const TileGrid grid(file.outline.info.size_of(frame), labeller->tiles.tile_size);
      const Address address = file.outline.address(frame);
      const labelling::Layout& layout = file.layouts[frame];
      double penalty = 0;
      const std::vector<bool> marked = marked_cells(marks, file.outline, frame, grid);
      for (const auto cell : doubtful_cells(layout, marked, count)) {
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
