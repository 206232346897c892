#pragma once

#include <span>
#include <vector>

#include "operations/query/items.h"

namespace quadrat {

// The rows that a search may return. It starts as all that are still in the collection.
class Selection {
 public:
  explicit Selection(const SearchIndex& index);

  void drop(std::span<const RowId> rows);
  void drop_file(catalog::FileId file);
  void keep_only(std::span<const RowId> rows);
  void apply(Collection& collection, const Filter& filter, Items& items);

  bool allows(RowId row) const {
    return masks_[row.part].empty() || masks_[row.part][row.row] != 0;
  }

  // Drops the files that lack one of the extractors, and returns how many were still selected.
  std::size_t drop_lacking(ExtractorSet needed);

  // A byte for each row of a part; empty if all are allowed.
  std::span<const std::uint8_t> mask(std::size_t part) const { return masks_[part]; }

 private:
  std::vector<std::uint8_t>& editable_mask(std::size_t part);
  std::span<std::uint8_t> mask_of(const FileRows& file);
  void keep_only_files(std::span<const catalog::FileId> files);
  void drop_tiles_outside(const Bounds& box, catalog::FileId file, Items& items);

  const SearchIndex* index_;
  std::vector<std::vector<std::uint8_t>> masks_;
};

}  // namespace quadrat
