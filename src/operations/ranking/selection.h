#pragma once

#include <functional>
#include <span>
#include <vector>

#include "storage/index/snapshot.h"

namespace quadrat {

// Rows that follow one another in a part of the index.
struct RowRun {
  RowId first;
  std::uint32_t size = 0;

  RowId operator[](std::uint32_t i) const { return {first.part, first.row + i}; }
};

// A bitmap of the rows that a search may return: pictures, key frames or tiles. It starts as all
// that are still in the collection, and every filter narrows it.
class Selection {
 public:
  explicit Selection(const SearchIndex& index);

  bool allows(RowId row) const {
    return masks_[row.part].empty() || masks_[row.part][row.row] != 0;
  }

  // A byte for each row of a part, as the scan reads it; empty if all are allowed.
  std::span<const std::uint8_t> mask(std::size_t part) const { return masks_[part]; }

  void drop(RowRun rows);
  void drop(std::span<const RowId> rows);
  void keep_only(std::span<const RowId> rows);
  void keep_only_files(std::span<const catalog::FileId> ascending);

  // Returns whether any of the file was still selected.
  bool drop_file(catalog::FileId file);

  // Goes by the extractors that each file lacks. Returns how many of those dropped were selected.
  std::size_t drop_files_if(const std::function<bool(ExtractorSet missing)>& is_dropped);

 private:
  std::span<std::uint8_t> editable_mask(std::size_t part);
  bool drop_file(const FileRows& file);

  const SearchIndex* index_;
  std::vector<std::vector<std::uint8_t>> masks_;
};

}  // namespace quadrat
