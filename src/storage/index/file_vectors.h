#pragma once

#include <span>
#include <vector>

#include "storage/index/segment.h"

namespace quadrat {

// The rows of one file, and their vectors a few at a time, as they are read from the catalogue.
class FileVectors {
 public:
  FileVectors(catalog::Database& database, const RowFormat& format, const catalog::File& file);

  ExtractorSet missing() const { return missing_; }
  std::span<const Segment::Row> rows() const { return rows_; }  // in order of address

  // Appends the vectors of a part of rows(), with zeros for what is missing.
  void append(std::span<const Segment::Row> some, std::vector<float>& to) const;

 private:
  bool has(const std::string& extractor) const;

  catalog::Database& database_;
  const RowFormat& format_;
  catalog::ContentId content_;
  ExtractorSet missing_;
  std::vector<Segment::Row> rows_;
  std::vector<Frame> frames_;  // at the level of frames
  std::vector<TileRun> runs_;  // at that of tiles, without their vectors
};

}  // namespace quadrat
