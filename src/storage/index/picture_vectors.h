#pragma once

// The vectors by which whole pictures and key frames are grouped and sorted.

#include <span>
#include <vector>

#include "methods/sorting/sorter.h"
#include "storage/index/snapshot.h"

namespace quadrat {

// The model's if there is one, since the built-in features only dilute it; else those.
Extractor telling_extractor(const ExtractSettings& settings);

// Throws an Error that says what to do unless the format holds the vectors that the sorter needs.
void require_vectors_for(const sorting::Sorter& sorter, const RowFormat& format);

// One extractor's part of the rows of a snapshot of frames, which must outlive this.
class PictureVectors {
 public:
  // The extractor must be one of the index's.
  PictureVectors(const Snapshot& snapshot, const std::string& extractor);

  // Both in order of address, however the index is divided.
  const std::vector<RowId>& rows() const { return rows_; }
  const std::vector<RowId>& rows_without() const { return rows_without_; }  // not described yet

  labelling::Matrix read(std::span<const RowId> some) const;

 private:
  const SearchIndex& index_;
  RowFormat::Place place_;
  std::vector<RowId> rows_;
  std::vector<RowId> rows_without_;
};

}  // namespace quadrat
