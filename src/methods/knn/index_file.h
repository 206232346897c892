#pragma once

// The stored form of an index. docs/vector-index.md describes it.

#include <cstdint>
#include <filesystem>
#include <vector>

#include "methods/knn/segment.h"
#include "quadrat/base/monitor.h"

namespace quadrat::knn {

struct IndexContents {
  // The id after the last that has codes.
  std::size_t coded() const { return segments.empty() ? 0 : segments.back().places.ids.end(); }

  Space space;
  VectorStore store;
  std::vector<Segment> segments;      // of consecutive ids from 0
  std::vector<std::uint8_t> removed;  // a byte for each id; empty if none is removed
  std::size_t removed_count = 0;
};

void write_index(const IndexContents& index, const std::filesystem::path& path);

// Checks the header and the length, which is enough to keep every search inside the file.
IndexContents read_index(const std::filesystem::path& path);

// Checks the rest of a file that read_index accepted.
void verify_index(const OpenFile& file, const Monitor& monitor);

}  // namespace quadrat::knn
