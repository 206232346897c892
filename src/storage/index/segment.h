#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/files.h"
#include "quadrat/knn/vector_index.h"
#include "storage/catalog/files.h"
#include "storage/index/row_format.h"

namespace quadrat {

// The searchable rows of the files in one range of ids, in order of address. Never modified.
class Segment {
 public:
  struct FileEntry {
    catalog::FileId id;
    std::uint32_t first_row;
    std::uint32_t rows;
    std::uint64_t missing;  // an ExtractorSet; these values are zero in its rows
  };

  struct Row {
    catalog::FileId file;
    std::int32_t frame;
    std::int32_t cell;  // -1 for a whole frame

    auto operator<=>(const Row&) const = default;
  };

  // Reads the vectors of `files`, which are in order of path. The result is searched by a scan.
  Segment(catalog::Database& database, const RowFormat& format,
          std::span<const catalog::File> files, const Monitor& monitor);

  // Rows that come from elsewhere, searched by a scan. The files are in order of both id and path.
  Segment(std::vector<FileEntry> files, std::vector<Row> rows, std::vector<float> vectors);

  // Maps what write_segment() wrote.
  explicit Segment(const std::filesystem::path& stem);

  std::span<const FileEntry> files() const { return files_; }  // in order of id
  std::span<const Row> rows() const { return rows_; }
  const FileEntry* find(catalog::FileId id) const;
  ExtractorSet missing_from_any() const { return missing_from_any_; }

  bool is_indexed() const { return !chunks_.empty(); }  // else it has no first layer
  knn::Metric first_layer_metric(const knn::Metric& metric) const;

  std::span<const float> vector(std::size_t row) const;
  // Touching scattered rows of a mapped file can make a megabyte resident for each. This does not.
  void read_vector(std::size_t row, std::span<float> to) const;

  knn::SearchResult search(std::span<const float> point, const knn::SearchOptions& options,
                           const Monitor& monitor) const;

 private:
  // A run of rows with an index of its own. Only a huge raster makes a segment need several.
  struct Chunk {
    std::int64_t first_row;
    knn::VectorIndex index;
  };
  const Chunk& chunk_of(std::size_t row) const;

  std::span<const FileEntry> files_;
  std::span<const Row> rows_;
  ExtractorSet missing_from_any_ = 0;

  // What the spans point into: these when read from the catalogue,
  std::vector<FileEntry> own_files_;
  std::vector<Row> own_rows_;
  std::vector<float> own_vectors_;
  // and these when mapped.
  std::unique_ptr<MappedFile> table_;
  std::vector<Chunk> chunks_;
};

}  // namespace quadrat
