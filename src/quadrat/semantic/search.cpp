#include "quadrat/semantic/search.h"

#include <algorithm>

#include "quadrat/base/text.h"
#include "quadrat/search/scope.h"
#include "quadrat/search/search.h"
#include "quadrat/semantic/label.h"
#include "quadrat/semantic/label_index.h"

namespace quadrat::semantic {
namespace {

using labeling::Match;
using labeling::WantedShares;
using Allowed = std::function<bool(std::size_t entry)>;

bool is_dont_care(std::string_view cell, const Classes& classes) {
  const std::string word = fold_case(trim(cell));
  const bool is_blank = word.empty() || word == "*" || word == "?" || word == "-" || word == "any";
  return is_blank && !find_class(classes, cell);
}

labeling::Layout painted_layout(const Cells& grid, const Classes& classes) {
  const std::size_t columns = grid.empty() ? 0 : grid.front().size();
  for (std::size_t y = 0; y < grid.size(); ++y) {
    if (grid[y].size() == columns) continue;
    throw UsageError("row {} of the grid has {}, but row 1 has {}", y + 1,
                     count_of(grid[y].size(), "cell"), columns);
  }
  labeling::Layout layout(static_cast<int>(columns), static_cast<int>(grid.size()));
  for (std::size_t cell = 0; cell < layout.cells(); ++cell) {
    const std::string& name = grid[cell / columns][cell % columns];
    if (!is_dont_care(name, classes)) layout.labels[cell] = require_class(classes, name);
  }
  if (std::ranges::max(layout.shares(classes.size())) == 0) {
    throw UsageError("the grid names no class");
  }
  return layout;
}

labeling::Layout layout_in_file(Collection& collection, const std::filesystem::path& path,
                                const Classes& classes, const Monitor& monitor) {
  const Cells grid = read_csv(collection, path, monitor);
  try {
    return painted_layout(grid, classes);
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", path.string(), error.what());
  }
}

labeling::Layout layout_of_example(Collection& collection, const StoredLabeller& labeller,
                                   const Address& example, const Monitor& monitor) {
  const ItemFrames chosen(collection, {example}, monitor);
  labeling::Layout layout;
  label_files(collection, labeller, {&example.path, 1}, labeling::Context::full, monitor,
              [&](const LabelledFile& file) {
                if (!file.failure.empty()) throw Error("{}: {}", to_string(example), file.failure);
                const std::vector<std::size_t> frames = chosen.frames_of(file.outline);
                if (frames.size() > 1) {
                  throw UsageError("{}: name one moment, as in #t=12.5", to_string(example));
                }
                layout = file.layouts.at(frames.front());
              });
  if (std::ranges::max(layout.shares(labeller->classes.size())) == 0) {
    throw Error("{}: holds no whole tile of {} pixels", to_string(example),
                labeller->tiles.tile_size);
  }
  return layout;
}

WantedShares named_shares(const std::map<std::string, double>& percentages, const Classes& classes,
                          const Monitor& monitor) {
  WantedShares shares(classes.size());
  double total = 0;
  for (const auto& [name, percentage] : percentages) {
    std::optional<float>& share = shares[require_class(classes, name)];
    if (percentage < 0 || share) throw UsageError("shares: give {} one share, from 0 to 100", name);
    share = percentage / 100;
    total += percentage;
  }
  constexpr double kRounding = 1;
  if (total > 100 + kRounding) throw UsageError("shares: they add up to {:g}%, over 100%", total);
  if (total > 0 && total <= 1) {
    monitor.warn(fmt::format("shares are percentages, and these add up to only {:g}%", total));
  }
  return shares;
}

std::vector<Match> by_layout(const LabelIndex& index, labeling::Layout query,
                             const Allowed& allowed, std::size_t count) {
  labeling::LayoutMatcher matcher(std::move(query));
  std::vector<Match> matches;
  for (std::size_t i = 0; i < index.entries.size(); ++i) {
    if (!allowed(i)) continue;
    const LabelIndex::Entry& entry = index.entries[i];
    matches.push_back(
        {1 - matcher.similarity(entry.columns, entry.rows, index.labels_of(entry)), i});
  }
  count = std::min(count, matches.size());
  std::partial_sort(matches.begin(), matches.begin() + count, matches.end());
  matches.resize(count);
  return matches;
}

void validate(const Wanted& wanted, const Query& query) {
  if (wanted.count() != 1 || !query.examples.empty()) {
    throw UsageError("search by one of examples, a layout or shares");
  }
  if (query.tiles || query.keep || query.first_layer_only || !query.weights.empty()) {
    throw UsageError("tiles, keep, layer and weight do not apply to a layout or to shares");
  }
  quadrat::validate(query);
}

// What the wanted layout or shares are in the labeller's terms.
struct Target {
  std::optional<labeling::Layout> layout;
  WantedShares shares;
  std::vector<Example> examples;
};

Target resolve(Collection& collection, const Wanted& wanted, const StoredLabeller& labeller,
               const Monitor& monitor) {
  const Classes& classes = labeller->classes;
  if (wanted.grid) return {painted_layout(*wanted.grid, classes)};
  if (!wanted.shares.empty()) return {.shares = named_shares(wanted.shares, classes, monitor)};
  const Address& example = wanted.layout ? *wanted.layout : *wanted.shares_like;
  const std::string extension = fold_case(example.path.extension().native());
  if (wanted.layout && (extension == ".csv" || extension == ".tsv" || extension == ".txt")) {
    return {layout_in_file(collection, example.path, classes, monitor)};
  }
  labeling::Layout layout = layout_of_example(collection, labeller, example, monitor);
  if (wanted.layout) return {std::move(layout), {}, {{example}}};
  const std::vector<float> shares = layout.shares(classes.size());
  return {{}, {shares.begin(), shares.end()}, {{example}}};
}

}  // namespace

Answer search(Collection& collection, const Wanted& wanted, const Query& query,
              const Monitor& monitor) {
  validate(wanted, query);
  const StoredLabeller labeller = load_labeller(collection);
  const Target target = resolve(collection, wanted, labeller, monitor);
  label_new_files(collection, monitor);

  const Snapshot snapshot = take_snapshot(collection, Level::frames, monitor);
  const auto index = label_index(collection, snapshot, labeller, monitor);
  Items items(snapshot);
  const Selection selection = scope_of(collection, query, target.examples, 0, items, monitor);
  const Allowed allowed = [&](std::size_t i) { return selection.allows(index->entries[i].row); };
  const std::size_t count = query.per_file ? index->entries.size() : query.k;

  Answer answer{.examples = target.examples};
  std::map<catalog::FileId, int> taken;
  for (const auto [distance, i] : target.layout
                                      ? by_layout(*index, *target.layout, allowed, count)
                                      : index->shares.nearest(target.shares, count, allowed)) {
    if (std::ssize(answer.hits) == query.k || distance > query.within.value_or(distance)) break;
    const RowId row = index->entries[i].row;
    if (++taken[snapshot.index->row(row).file] > query.per_file.value_or(query.k)) continue;
    Hit& hit = answer.hits.emplace_back(items.hit({row}));
    hit.distance = distance;
    hit.score = 1 - hit.distance;
  }
  return answer;
}

}  // namespace quadrat::semantic
