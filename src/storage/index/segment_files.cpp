#include "storage/index/segment_files.h"

#include <algorithm>

#include "methods/knn/index_writer.h"
#include "storage/index/file_vectors.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kRowsReadAtOnce = 8192;

fs::path table_path(const fs::path& stem) { return stem.string() + ".rows"; }

fs::path chunk_path(const fs::path& stem, int chunk) {
  return stem.string() + (chunk > 0 ? fmt::format(".{}.vectors", chunk) : ".vectors");
}

}  // namespace

fs::path landmarks_path(const fs::path& stem) { return stem.string() + ".landmarks"; }

std::vector<fs::path> segment_paths(const fs::path& stem) {
  std::error_code ignored;
  if (fs::exists(landmarks_path(stem), ignored)) return {landmarks_path(stem)};
  std::vector<fs::path> paths{table_path(stem), chunk_path(stem, 0)};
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
  const bool on_disk = options.rows_of_largest_file * format.dim() > options.most_floats_in_memory;
  std::optional<knn::IndexWriter> chunk;
  int chunks = 0;
  const auto start_chunk = [&] {
    if (chunk) std::move(*chunk).finish(monitor);
    chunk.emplace(chunk_path(stem, chunks++), format.dim(), build, on_disk, options.rows);
  };
  start_chunk();

  std::vector<Segment::FileEntry> entries;
  std::vector<Segment::Row> rows;
  rows.reserve(options.rows);
  std::vector<float> vectors;
  ExtractorSet missing_from_any = 0;
  for (const catalog::File& file : files) {
    if (file.companion_of) continue;
    const FileVectors own(database, format, file);
    entries.push_back({file.id, static_cast<std::uint32_t>(rows.size()),
                       static_cast<std::uint32_t>(own.rows().size()), own.missing()});
    missing_from_any |= own.missing();
    for (auto rest = own.rows(); !rest.empty();) {
      monitor.check();
      if (rows.size() == chunks * options.rows_of_a_chunk) start_chunk();
      const std::size_t room = chunks * options.rows_of_a_chunk - rows.size();
      const auto some = rest.first(std::min({rest.size(), room, kRowsReadAtOnce}));
      rest = rest.subspan(some.size());
      vectors.clear();
      own.append(some, vectors);
      chunk->add(vectors);
      rows.insert(rows.end(), some.begin(), some.end());
    }
  }
  std::move(*chunk).finish(monitor);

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
