#include "operations/ranking/selection.h"

#include <algorithm>

namespace quadrat {

Selection::Selection(const SearchIndex& index) : index_(&index), masks_(index.parts.size()) {
  for (const SearchIndex::Part& part : index.parts) {
    for (const catalog::FileId file : part.removed) drop_file(file);
  }
}

std::span<std::uint8_t> Selection::editable_mask(std::size_t part) {
  masks_[part].resize(index_->parts[part].segment->rows().size(), 1);
  return masks_[part];
}

void Selection::drop(RowRun rows) {
  std::ranges::fill(editable_mask(rows.first.part).subspan(rows.first.row, rows.size), 0);
}

void Selection::drop(std::span<const RowId> rows) {
  for (const RowId row : rows) editable_mask(row.part)[row.row] = 0;
}

void Selection::keep_only(std::span<const RowId> rows) {
  std::vector<RowId> kept;
  std::ranges::copy_if(rows, std::back_inserter(kept), [&](RowId row) { return allows(row); });
  for (std::size_t part = 0; part < masks_.size(); ++part) {
    std::ranges::fill(editable_mask(part), 0);
  }
  for (const RowId row : kept) masks_[row.part][row.row] = 1;
}

void Selection::keep_only_files(std::span<const catalog::FileId> ascending) {
  auto wanted = ascending.begin();
  for (std::uint32_t part = 0; part < masks_.size(); ++part) {
    std::span<std::uint8_t> mask;
    for (const Segment::FileEntry& entry : index_->parts[part].segment->files()) {
      while (wanted != ascending.end() && *wanted < entry.id) ++wanted;
      if (wanted != ascending.end() && *wanted == entry.id) continue;
      if (mask.empty()) mask = editable_mask(part);
      std::ranges::fill(mask.subspan(entry.first_row, entry.rows), 0);
    }
  }
}

bool Selection::drop_file(catalog::FileId file) {
  const auto rows = index_->rows_of(file);
  return rows && drop_file(*rows);
}

bool Selection::drop_file(const FileRows& file) {
  // A file whose tiles are still to come has no rows.
  if (file.size() == 0) {
    return !std::ranges::binary_search(index_->parts[file.part].removed, file.entry->id);
  }
  const auto mask = editable_mask(file.part).subspan(file.entry->first_row, file.size());
  const bool was_selected = std::ranges::max(mask) != 0;
  std::ranges::fill(mask, 0);
  return was_selected;
}

std::size_t Selection::drop_files_if(const std::function<bool(ExtractorSet)>& is_dropped) {
  const bool keeps_complete = !is_dropped(0);
  std::size_t dropped = 0;
  for (std::uint32_t part = 0; part < masks_.size(); ++part) {
    const Segment& segment = *index_->parts[part].segment;
    if (keeps_complete && segment.missing_from_any() == 0) continue;
    for (const Segment::FileEntry& entry : segment.files()) {
      if (entry.missing == 0 ? keeps_complete : !is_dropped(entry.missing)) continue;
      dropped += drop_file(FileRows{part, &entry});
    }
  }
  return dropped;
}

}  // namespace quadrat
