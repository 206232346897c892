#include "quadrat/search/vectors.h"

#include <algorithm>

#include "base/text.h"
#include "operations/query/filters.h"

namespace quadrat {
namespace {

std::vector<RowId> rows_in_order(const Selection& selection, Items& items) {
  const SearchIndex& index = items.index();
  const auto by_path = [&](RowId a, RowId b) {
    return items.facts(index.row(a).file).path < items.facts(index.row(b).file).path;
  };
  std::vector<RowId> rows;
  for (std::uint32_t part = 0; part < index.parts.size(); ++part) {
    const auto earlier = std::ssize(rows);
    for (RowId id{part, 0}; id.row < index.parts[part].segment->rows().size(); ++id.row) {
      if (selection.allows(id)) rows.push_back(id);
    }
    std::ranges::inplace_merge(rows, rows.begin() + earlier, by_path);
  }
  return rows;
}

}  // namespace

ItemVectors read_vectors(Collection& collection, Level level, const Filter& filter,
                         const Monitor& monitor) {
  collection.require_exists();
  const Snapshot snapshot = take_snapshot(collection, level, monitor);
  const SearchIndex& index = *snapshot.index;
  if (index.format.dim() == 0) throw UsageError("the collection has no tiles; index it with them");

  StoredItems items(snapshot);
  Selection selection = rows_passing(collection, filter, items);
  if (const auto lacking = selection.drop_files_if([](ExtractorSet gap) { return gap != 0; })) {
    monitor.warn(fmt::format("left out {} not yet fully described", count_of(lacking, "file")));
  }

  const std::vector<RowId> rows = rows_in_order(selection, items);
  ItemVectors result{.blocks = index.format.blocks()};
  result.items.reserve(rows.size());
  result.values.reserve(rows.size() * index.format.dim());
  for (const RowId row : rows) {
    monitor.check();
    result.items.push_back(items.address(index.row(row)));
    result.values.insert(result.values.end(), index.vector(row).begin(), index.vector(row).end());
  }
  return result;
}

}  // namespace quadrat
