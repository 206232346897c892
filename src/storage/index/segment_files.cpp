#include "storage/index/segment_files.h"

#include <algorithm>

#include "storage/index/file_vectors.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

fs::path table_path(const fs::path& stem) { return stem.string() + ".rows"; }

fs::path chunk_path(const fs::path& stem, int chunk) {
  return stem.string() + (chunk > 0 ? fmt::format(".{}.vectors", chunk) : ".vectors");
}

}  // namespace

std::vector<fs::path> segment_paths(const fs::path& stem) {
  std::vector<fs::path> paths{table_path(stem), chunk_path(stem, 0)};
  std::error_code ignored;
  for (int chunk = 1; fs::exists(chunk_path(stem, chunk), ignored); ++chunk) {
    paths.push_back(chunk_path(stem, chunk));
  }
  return paths;
}

std::size_t write_segment(const fs::path& stem, catalog::Database& database,
                          const RowFormat& format, std::span<const catalog::File> files,
                          const SegmentOptions& options, const Monitor& monitor) {
  knn::BuildOptions build{.typical_weights = format.weights(), .threads = options.threads};
  for (const Block& block : format.blocks()) build.blocks.push_back(block.size);
  std::vector<float> vectors;
  int chunks = 0;
  const auto end_chunk = [&] {
    knn::VectorIndex::build(std::exchange(vectors, {}), format.dim(), build, monitor)
        .save(chunk_path(stem, chunks++));
  };

  const std::size_t piece =
      std::max<std::size_t>(options.most_floats_of_one_file / format.dim(), 1);
  std::vector<Segment::FileEntry> entries;
  std::vector<Segment::Row> rows;
  ExtractorSet missing_from_any = 0;
  for (const catalog::File& file : files) {
    monitor.check();
    if (file.companion_of) continue;
    const FileVectors own(database, format, file);
    entries.push_back({file.id, static_cast<std::uint32_t>(rows.size()),
                       static_cast<std::uint32_t>(own.rows().size()), own.missing()});
    missing_from_any |= own.missing();
    for (std::size_t first = 0; first < own.rows().size(); first += piece) {
      if (first > 0) end_chunk();
      const auto some = own.rows().subspan(first, std::min(piece, own.rows().size() - first));
      if (vectors.empty()) {
        const bool ends_chunk = first + piece < own.rows().size();
        const std::size_t left = options.rows - std::min(options.rows, rows.size());
        vectors.reserve((ends_chunk ? piece : left) * format.dim());
      }
      own.append(some, vectors);
      rows.insert(rows.end(), some.begin(), some.end());
    }
  }
  end_chunk();

  std::ranges::sort(entries, {}, &Segment::FileEntry::id);
  const SegmentHeader header{entries.size(), rows.size(), missing_from_any};
  AtomicFile table(table_path(stem));
  table.write(std::as_bytes(std::span(&header, 1)));
  table.write(std::as_bytes(std::span(entries)));
  table.write(std::as_bytes(std::span(rows)));
  table.commit();
  return rows.size();
}

}  // namespace quadrat
