#include "operations/query/filters.h"

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "storage/catalog/selecting.h"
#include "storage/index/filtering.h"
#include "storage/index/sorted_frames.h"

namespace quadrat {
namespace {

// A file passes if any of it is in the box, but its tiles and pages must be in it themselves.
void drop_parts_outside(const Bounds& box, catalog::FileId file, Selection& selection,
                        Items& items) {
  const auto rows = items.index().rows_of(file);
  if (!rows || (rows->size() == 1 && items.index().format.level() == Level::frames)) return;
  for (std::uint32_t i = 0; i < rows->size(); ++i) {
    const auto bounds = items.bounds(items.index().row((*rows)[i]));
    if (!bounds || !intersects(box, *bounds)) selection.drop(RowRun{(*rows)[i], 1});
  }
}

// Likewise, a file passes if any of its pages or key frames is of the class.
void keep_only_frames(const std::vector<Segment::Row>& frames, const FileIds& files,
                      Selection& selection, const SearchIndex& index) {
  for (const catalog::FileId file : files) {
    const auto rows = index.rows_of(file);
    for (std::uint32_t i = 0; rows && i < rows->size(); ++i) {
      const Segment::Row frame{file, index.row((*rows)[i]).frame, -1};
      if (!std::ranges::binary_search(frames, frame)) selection.drop(RowRun{(*rows)[i], 1});
    }
  }
}

// Returns how many of the items have rows.
std::size_t keep_among(std::span<const Address> among, Selection& selection, Items& items) {
  std::vector<RowId> rows;
  std::size_t found = 0;
  for (const Address& address : among) {
    const std::vector<RowId> own = items.rows_at(address);
    found += !own.empty();
    rows.insert(rows.end(), own.begin(), own.end());
  }
  selection.keep_only(rows);
  return found;
}

void drop_example(const Example& example, Selection& selection, StoredItems& items) {
  const auto file = catalog::find_file(items.database(), example.address.path.string());
  if (!file) return;
  selection.drop(items.rows_at(example.address));
  if (file->companion_of) selection.drop(items.rows_at({*file->companion_of}));
}

// Returns the number of files dropped.
std::size_t drop_other_ground_sizes(std::span<const Example> examples, Selection& selection,
                                    StoredItems& items) {
  std::vector<double> sizes;
  for (const Example& example : examples) {
    if (example.relevance > 0 && example.ground_size > 0) sizes.push_back(example.ground_size);
  }
  if (sizes.empty()) return 0;
  const auto [finest, coarsest] = std::ranges::minmax(sizes);
  std::size_t dropped = 0;
  for (const catalog::FileId file : catalog::files_with_ground_size_outside(
           items.database(), finest / kGroundSizeRatio, coarsest * kGroundSizeRatio)) {
    dropped += selection.drop_file(file);
  }
  return dropped;
}

}  // namespace

LeftOut& LeftOut::operator+=(const LeftOut& more) {
  unreached += more.unreached;
  other_ground += more.other_ground;
  unlabelled += more.unlabelled;
  unlabelled_cause = std::max(unlabelled_cause, more.unlabelled_cause);
  among_found += more.among_found;
  return *this;
}

void LeftOut::warn(const Query& query, const Monitor& monitor) const {
  if (query.among && among_found < query.among->size()) {
    monitor.warn(fmt::format("among: left out {} that the collection does not hold",
                             count_of(query.among->size() - among_found, "item")));
  }
  if (unreached > 0 && query.same) {
    monitor.warn(fmt::format(
        "left out {} without landmarks; `quadrat index` adds those that it can, and lists the rest",
        count_of(unreached, "file")));
  } else if (unreached > 0) {
    monitor.warn(fmt::format("left out {} not yet described by this search's features",
                             count_of(unreached, "file")));
  }
  if (other_ground > 0) {
    monitor.warn(fmt::format("left out {} whose pixels cover over {} times more or less ground",
                             count_of(other_ground, "file"), kGroundSizeRatio));
  }
  if (unlabelled > 0) {
    monitor.warn(fmt::format("could not label {}, such as {}", count_of(unlabelled, "file"),
                             unlabelled_cause));
  }
}

Selection rows_passing(Collection& collection, const Filter& filter, StoredItems& items) {
  Selection selection(items.index());
  const auto files = files_passing(collection, items.database(), filter);
  if (!files) return selection;
  selection.keep_only_files(*files);
  if (filter.needs_sorter()) {
    keep_only_frames(frames_passing(collection, filter), *files, selection, items.index());
  }
  if (filter.bbox) {
    for (const catalog::FileId file : *files) {
      drop_parts_outside(*filter.bbox, file, selection, items);
    }
  }
  return selection;
}

Selection rows_for(Collection& collection, const Query& query, Needs needs, StoredItems& items,
                   LeftOut& left_out) {
  Selection selection = rows_passing(collection, query.filter, items);
  if (query.among) left_out.among_found = keep_among(*query.among, selection, items);
  for (const Example& example : query.examples) drop_example(example, selection, items);
  for (const LabelClause& clause : query.labels) {
    if (clause.source) drop_example(*clause.source, selection, items);
  }
  if (needs.used != 0) {
    left_out.unreached =
        selection.drop_files_if([&](ExtractorSet missing) { return needs.usable(missing) == 0; });
  }
  if (query.tiles) {
    left_out.other_ground = drop_other_ground_sizes(query.examples, selection, items);
  }
  return selection;
}

void warn_of_unknown_folders(Collection& collection, const Filter& filter, const Monitor& monitor) {
  for (const auto& folder : filter.under) {
    if (!catalog::has_files_under(collection.read().database(), absolute_path(folder))) {
      warn_of_unknown_folder(folder, monitor);
    }
  }
}

void warn_of_unknown_folder(const std::filesystem::path& folder, const Monitor& monitor) {
  monitor.warn(fmt::format("{}: has no indexed files", folder.string()));
}

}  // namespace quadrat
