#include "operations/query/scope.h"

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "storage/catalog/database.h"

namespace quadrat {
namespace {

constexpr int kTilesAround = 2;

void drop_examples(Selection& selection, std::span<const Example> examples, Items& items) {
  catalog::Database& database = items.snapshot().database();
  for (const Example& example : examples) {
    const auto file = catalog::find_file(database, example.address.path.string());
    if (!file) continue;
    selection.drop(items.rows_at(example.address));
    if (file->companion_of) selection.drop(items.rows_at({*file->companion_of}));
  }
}

// Returns the number of files dropped.
std::size_t drop_other_ground_sizes(Selection& selection, std::span<const Example> examples,
                                    catalog::Database& database) {
  std::vector<double> sizes;
  for (const Example& example : examples) {
    if (example.relevance > 0 && example.ground_size > 0) sizes.push_back(example.ground_size);
  }
  if (sizes.empty()) return 0;
  const auto [finest, coarsest] = std::ranges::minmax(sizes);
  catalog::Rows rows = database.query(
      "SELECT files.id FROM contents CROSS JOIN files ON content = contents.id "
      "WHERE (ground_size < ? OR ground_size > ?) AND tiles > 0",
      {finest / kGroundSizeRatio, coarsest * kGroundSizeRatio});
  std::size_t dropped = 0;
  for (; rows.next(); ++dropped) selection.drop_file(rows.integer(0));
  return dropped;
}

void keep_among(Selection& selection, std::span<const Address> among, Items& items,
                const Monitor& monitor) {
  std::vector<RowId> rows;
  std::size_t unknown = 0;
  for (const Address& address : among) {
    const std::vector<RowId> found = items.rows_at(address);
    if (found.empty()) ++unknown;
    rows.insert(rows.end(), found.begin(), found.end());
  }
  selection.keep_only(rows);
  if (unknown > 0) {
    monitor.warn(fmt::format("among: left out {} that the collection does not hold",
                             count_of(unknown, "item")));
  }
}

}  // namespace

Selection scope_of(Collection& collection, const Query& query, std::span<const Example> examples,
                   ExtractorSet needed, Items& items, const Monitor& monitor) {
  Selection selection(items.index());
  selection.apply(collection, query.filter, items);
  if (query.among) keep_among(selection, *query.among, items, monitor);
  drop_examples(selection, examples, items);

  if (const auto lacking = selection.drop_lacking(needed)) {
    monitor.warn(fmt::format(
        "left out {} not yet described by this search's features; `quadrat index` does that",
        count_of(lacking, "file")));
  }
  if (query.tiles) {
    if (const auto other =
            drop_other_ground_sizes(selection, examples, items.snapshot().database())) {
      monitor.warn(fmt::format("left out {} whose pixels cover over {} times more or less ground",
                               count_of(other, "file"), kGroundSizeRatio));
    }
  }
  return selection;
}

void warn_of_unknown_folders(Collection& collection, const Filter& filter, const Monitor& monitor) {
  const std::string sql = "SELECT 1 FROM files WHERE " + catalog::under_condition("path", 1);
  for (const auto& folder : filter.under) {
    if (collection.read().database().integer(sql, {absolute_path(folder)}) == 0) {
      monitor.warn(fmt::format("{}: has no indexed files", folder.string()));
    }
  }
}

std::set<RowId> rows_around(std::span<const Example> examples, Items& items) {
  const RowFormat& format = items.index().format;
  if (format.level() != Level::tiles) return {};
  std::set<RowId> rows;
  for (const Example& example : examples) {
    if (example.relevance < 0) continue;
    const auto around = items.rows_at(example.address, kTilesAround * format.settings().tile_size);
    rows.insert(around.begin(), around.end());
  }
  return rows;
}

}  // namespace quadrat
