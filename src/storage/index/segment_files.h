#pragma once

// A saved segment is STEM.rows, which is a SegmentHeader, the file entries and the rows; and a
// vector index for each chunk of rows: STEM.vectors, STEM.1.vectors and so on. A
// LandmarkSegment is STEM.landmarks alone.

#include <filesystem>
#include <span>
#include <vector>

#include "storage/index/segment.h"

namespace quadrat {

struct SegmentHeader {
  std::uint64_t files;
  std::uint64_t rows;
  std::uint64_t missing_from_any;
};

std::filesystem::path landmarks_path(const std::filesystem::path& stem);

// The landmarks; or the table of rows, then the chunks that there are.
std::vector<std::filesystem::path> segment_paths(const std::filesystem::path& stem);

struct SegmentOptions {
  std::size_t rows = 0;  // at most
  std::size_t rows_of_largest_file = 0;
  int threads = 0;

  // So that memory does not grow with a raster, one with more values than this is indexed on disk,
  // and in chunks of so many rows.
  std::size_t most_floats_in_memory = std::size_t{1} << 23;
  std::size_t rows_of_a_chunk = std::size_t{1} << 20;
};

// Indexes `files`, which are in order of path. Returns the number of their rows.
std::size_t write_segment(const std::filesystem::path& stem, catalog::Database& database,
                          const RowFormat& format, std::span<const catalog::File> files,
                          const SegmentOptions& options, const Monitor& monitor);

}  // namespace quadrat
