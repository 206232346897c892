#include "storage/index/segment.h"

#include <algorithm>
#include <cstring>

#include "base/files.h"
#include "storage/catalog/database.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

// The table file is this, then the file entries, then the rows.
struct TableHeader {
  std::uint64_t files;
  std::uint64_t rows;
  std::uint64_t missing_from_any;
};

// Reserving spares the copy that growing would make, which doubles the peak.
std::size_t count_rows(catalog::Database& database, Level level,
                       std::span<const catalog::File> files) {
  std::size_t rows = 0;
  const auto sql = fmt::format("SELECT {} FROM contents WHERE id = ?", name_of(level));
  for (const catalog::File& file : files) rows += database.integer(sql, {file.content});
  return rows;
}

}  // namespace

Segment::Segment(catalog::Database& database, const RowFormat& format,
                 std::span<const catalog::File> files, const Monitor& monitor) {
  own_vectors_.reserve(count_rows(database, format.level(), files) * format.dim());
  for (const catalog::File& file : files) {
    monitor.check();
    if (file.companion_of) continue;
    const auto first = static_cast<std::uint32_t>(own_rows_.size());
    if (format.level() == Level::frames) {
      append_frames(database, format, file);
    } else {
      append_tiles(database, format, file);
    }
    const ExtractorSet missing = format.missing_from(file.recipe);
    missing_from_any_ |= missing;
    own_files_.push_back(
        {file.id, first, static_cast<std::uint32_t>(own_rows_.size()) - first, missing});
  }
  std::ranges::sort(own_files_, {}, &FileEntry::id);
  files_ = own_files_;
  rows_ = own_rows_;
}

void Segment::append_frames(catalog::Database& database, const RowFormat& format,
                            const catalog::File& file) {
  int number = 0;
  for (const Frame& frame : catalog::read_frames(database, file.content)) {
    std::vector<float> row = format.join(frame.vectors);
    row.resize(format.dim());
    own_vectors_.insert(own_vectors_.end(), row.begin(), row.end());
    own_rows_.push_back({file.id, number++, -1});
  }
}

void Segment::append_tiles(catalog::Database& database, const RowFormat& format,
                           const catalog::File& file) {
  // Runs interleave where a picture was read in columns, so the rows are put in order first.
  const std::size_t first = own_rows_.size();
  catalog::Rows runs =
      database.query("SELECT frame, extractor, cells FROM tiles WHERE content = ?", {file.content});
  while (runs.next()) {
    if (!format.place_of(runs.text(1))) continue;
    const auto frame = static_cast<std::int32_t>(runs.integer(0));
    for (const auto cell : runs.array<std::int32_t>(2)) own_rows_.push_back({file.id, frame, cell});
  }
  const auto added = std::span(own_rows_).subspan(first);
  std::ranges::sort(added);
  own_rows_.resize(own_rows_.size() - std::ranges::unique(added).size());
  own_vectors_.resize(own_rows_.size() * format.dim());

  const auto rows = std::span(own_rows_).subspan(first);
  catalog::for_each_tile_run(database, file.content, [&](const TileRun& run) {
    const auto place = format.place_of(run.extractor);
    if (!place) return;
    for (std::size_t i = 0; i < run.cells.size(); ++i) {
      const Row wanted{file.id, run.frame, static_cast<std::int32_t>(run.cells[i])};
      const std::size_t row = first + (std::ranges::lower_bound(rows, wanted) - rows.begin());
      std::copy_n(&run.vectors.at(i * place->size), place->size,
                  &own_vectors_[row * format.dim() + place->offset]);
    }
  });
}

Segment::Segment(const fs::path& stem) {
  const auto [table_path, vectors_path] = paths_of(stem);
  table_ = std::make_unique<MappedFile>(table_path);
  const auto bytes = table_->bytes();
  TableHeader header{};
  if (bytes.size() >= sizeof header) std::memcpy(&header, bytes.data(), sizeof header);
  if (header.files > bytes.size() || header.rows > bytes.size() ||
      bytes.size() !=
          sizeof header + header.files * sizeof(FileEntry) + header.rows * sizeof(Row)) {
    throw Error(About(table_path), "has the wrong length");
  }
  files_ = {reinterpret_cast<const FileEntry*>(bytes.data() + sizeof header), header.files};
  rows_ = {reinterpret_cast<const Row*>(files_.data() + files_.size()), header.rows};
  missing_from_any_ = static_cast<ExtractorSet>(header.missing_from_any);
  index_ = knn::VectorIndex::load(vectors_path);
  if (index_->size() != rows_.size()) {
    throw Error(About(vectors_path), "does not match {}", table_path.string());
  }
}

std::array<fs::path, 2> Segment::paths_of(const fs::path& stem) {
  return {stem.string() + ".rows", stem.string() + ".vectors"};
}

void Segment::save(const fs::path& stem, const RowFormat& format, int threads,
                   const Monitor& monitor) && {
  const auto [table_path, vectors_path] = paths_of(stem);
  knn::BuildOptions options{.typical_weights = format.weights(), .threads = threads};
  for (const Block& block : format.blocks()) options.blocks.push_back(block.size);
  knn::VectorIndex::build(std::move(own_vectors_), format.dim(), options, monitor)
      .save(vectors_path);

  const TableHeader header{files_.size(), rows_.size(), missing_from_any_};
  AtomicFile table(table_path);
  table.write(std::as_bytes(std::span(&header, 1)));
  table.write(std::as_bytes(files_));
  table.write(std::as_bytes(rows_));
  table.commit();
}

const Segment::FileEntry* Segment::find(catalog::FileId id) const {
  const auto entry = std::ranges::lower_bound(files_, id, {}, &FileEntry::id);
  return entry != files_.end() && entry->id == id ? &*entry : nullptr;
}

std::span<const float> Segment::vector(std::size_t row) const {
  if (index_) return index_->vector(static_cast<std::int64_t>(row));
  const std::size_t dim = own_vectors_.size() / rows_.size();
  return std::span(own_vectors_).subspan(row * dim, dim);
}

knn::SearchResult Segment::search(std::span<const float> point, const knn::SearchOptions& options,
                                  const Monitor& monitor) const {
  if (rows_.empty()) return {};
  return index_ ? index_->search(point, options, monitor)
                : knn::scan(own_vectors_, point.size(), point, options);
}

}  // namespace quadrat
