#include "operations/query/selection.h"

#include <algorithm>

#include "storage/index/filtering.h"

namespace quadrat {

Selection::Selection(const SearchIndex& index) : index_(&index), masks_(index.parts.size()) {
  for (const SearchIndex::Part& part : index.parts) {
    for (const catalog::FileId file : part.removed) drop_file(file);
  }
}

std::vector<std::uint8_t>& Selection::editable_mask(std::size_t part) {
  masks_[part].resize(index_->parts[part].segment->rows().size(), 1);
  return masks_[part];
}

std::span<std::uint8_t> Selection::mask_of(const FileRows& file) {
  return std::span(editable_mask(file.part)).subspan(file.entry->first_row, file.size());
}

void Selection::drop(std::span<const RowId> rows) {
  for (const RowId row : rows) editable_mask(row.part)[row.row] = 0;
}

void Selection::drop_file(catalog::FileId file) {
  if (const auto rows = index_->rows_of(file)) std::ranges::fill(mask_of(*rows), 0);
}

void Selection::keep_only(std::span<const RowId> rows) {
  std::vector<RowId> kept;
  std::ranges::copy_if(rows, std::back_inserter(kept), [&](RowId row) { return allows(row); });
  for (std::size_t part = 0; part < masks_.size(); ++part)
    std::ranges::fill(editable_mask(part), 0);
  for (const RowId row : kept) masks_[row.part][row.row] = 1;
}

void Selection::keep_only_files(std::span<const catalog::FileId> files) {
  auto wanted = files.begin();
  for (std::uint32_t part = 0; part < masks_.size(); ++part) {
    std::span<std::uint8_t> mask;
    for (const Segment::FileEntry& entry : index_->parts[part].segment->files()) {
      while (wanted != files.end() && *wanted < entry.id) ++wanted;
      if (wanted != files.end() && *wanted == entry.id) continue;
      if (mask.empty()) mask = editable_mask(part);
      std::ranges::fill(mask.subspan(entry.first_row, entry.rows), 0);
    }
  }
}

void Selection::drop_tiles_outside(const Bounds& box, catalog::FileId file, Items& items) {
  const auto rows = index_->rows_of(file);
  for (std::uint32_t i = 0; rows && i < rows->size(); ++i) {
    const auto bounds = items.bounds(index_->row((*rows)[i]));
    if (!bounds || !intersects(box, *bounds)) mask_of(*rows)[i] = 0;
  }
}

void Selection::apply(Collection& collection, const Filter& filter, Items& items) {
  const auto files = files_passing(collection, items.snapshot().database(), filter);
  if (!files) return;
  keep_only_files(*files);
  if (filter.bbox && index_->format.level() == Level::tiles) {
    for (const catalog::FileId file : *files) drop_tiles_outside(*filter.bbox, file, items);
  }
}

std::size_t Selection::drop_lacking(ExtractorSet needed) {
  std::size_t dropped = 0;
  for (std::uint32_t part = 0; part < masks_.size(); ++part) {
    const auto& [segment, removed] = index_->parts[part];
    if ((segment->missing_from_any() & needed) == 0) continue;
    for (const Segment::FileEntry& entry : segment->files()) {
      if ((entry.missing & needed) == 0) continue;
      const auto mask = mask_of({part, &entry});
      dropped +=
          mask.empty() ? !std::ranges::binary_search(removed, entry.id) : std::ranges::max(mask);
      std::ranges::fill(mask, 0);
    }
  }
  return dropped;
}

}  // namespace quadrat
