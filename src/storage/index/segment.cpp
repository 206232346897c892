#include "storage/index/segment.h"

#include <algorithm>
#include <cstring>

#include "storage/index/file_vectors.h"
#include "storage/index/segment_files.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

void add_stats(knn::SearchStats& total, const knn::SearchStats& more) {
  total.candidates += more.candidates;
  total.visits += more.visits;
  for (const knn::LayerStats& layer : more.layers) {
    const auto same = std::ranges::find(total.layers, layer.name, &knn::LayerStats::name);
    if (same == total.layers.end()) {
      total.layers.push_back(layer);
    } else {
      *same += layer;
    }
  }
}

}  // namespace

Segment::Segment(catalog::Database& database, const RowFormat& format,
                 std::span<const catalog::File> files, const Monitor& monitor) {
  for (const catalog::File& file : files) {
    monitor.check();
    if (file.companion_of) continue;
    const FileVectors own(database, format, file);
    own_files_.push_back({file.id, static_cast<std::uint32_t>(own_rows_.size()),
                          static_cast<std::uint32_t>(own.rows().size()), own.missing()});
    missing_from_any_ |= own.missing();
    own_rows_.insert(own_rows_.end(), own.rows().begin(), own.rows().end());
    own.append(own.rows(), own_vectors_);
  }
  std::ranges::sort(own_files_, {}, &FileEntry::id);
  files_ = own_files_;
  rows_ = own_rows_;
}

Segment::Segment(std::vector<FileEntry> files, std::vector<Row> rows, std::vector<float> vectors)
    : own_files_(std::move(files)), own_rows_(std::move(rows)), own_vectors_(std::move(vectors)) {
  for (const FileEntry& file : own_files_) missing_from_any_ |= file.missing;
  files_ = own_files_;
  rows_ = own_rows_;
}

Segment::Segment(const fs::path& stem) {
  const std::vector<fs::path> paths = segment_paths(stem);
  table_ = std::make_unique<MappedFile>(paths.front());
  const auto bytes = table_->bytes();
  SegmentHeader header{};
  if (bytes.size() >= sizeof header) std::memcpy(&header, bytes.data(), sizeof header);
  if (header.files > bytes.size() || header.rows > bytes.size() ||
      bytes.size() !=
          sizeof header + header.files * sizeof(FileEntry) + header.rows * sizeof(Row)) {
    throw Error(About(paths.front()), "has the wrong length");
  }
  files_ = {reinterpret_cast<const FileEntry*>(bytes.data() + sizeof header), header.files};
  rows_ = {reinterpret_cast<const Row*>(files_.data() + files_.size()), header.rows};
  missing_from_any_ = static_cast<ExtractorSet>(header.missing_from_any);

  std::int64_t indexed = 0;
  for (const fs::path& path : std::span(paths).subspan(1)) {
    chunks_.push_back({indexed, knn::VectorIndex::load(path)});
    indexed += static_cast<std::int64_t>(chunks_.back().index.size());
  }
  if (indexed != std::ssize(rows_)) throw Error(About(paths.front()), "does not match its vectors");
}

const Segment::FileEntry* Segment::find(catalog::FileId id) const {
  const auto entry = std::ranges::lower_bound(files_, id, {}, &FileEntry::id);
  return entry != files_.end() && entry->id == id ? &*entry : nullptr;
}

const Segment::Chunk& Segment::chunk_of(std::size_t row) const {
  return *--std::ranges::upper_bound(chunks_, static_cast<std::int64_t>(row), {},
                                     &Chunk::first_row);
}

knn::Metric Segment::first_layer_metric(const knn::Metric& metric) const {
  return chunks_.front().index.first_layer_metric(metric);
}

std::span<const float> Segment::vector(std::size_t row) const {
  if (is_indexed()) {
    const auto& [first_row, index] = chunk_of(row);
    return index.vector(static_cast<std::int64_t>(row) - first_row);
  }
  const std::size_t dim = own_vectors_.size() / rows_.size();
  return std::span(own_vectors_).subspan(row * dim, dim);
}

void Segment::read_vector(std::size_t row, std::span<float> to) const {
  if (is_indexed()) {
    const auto& [first_row, index] = chunk_of(row);
    index.read_vector(static_cast<std::int64_t>(row) - first_row, to);
  } else {
    std::ranges::copy(vector(row), to.begin());
  }
}

knn::SearchResult Segment::search(std::span<const float> point, const knn::SearchOptions& options,
                                  const Monitor& monitor) const {
  if (rows_.empty()) return {};
  if (!is_indexed()) return knn::scan(own_vectors_, point.size(), point, options);
  knn::SearchResult all;
  auto& nearest = all.neighbors;
  for (const auto& [first_row, index] : chunks_) {
    knn::SearchOptions own = options;
    std::vector<std::int64_t> previous(options.previous.begin(), options.previous.end());
    for (std::int64_t& id : previous) id -= first_row;  // the index ignores those that it lacks
    own.previous = previous;
    if (!own.allowed.empty()) own.allowed = options.allowed.subspan(first_row, index.size());
    if (!nearest.empty() && nearest.size() == options.k) own.within = nearest.back().dist2;

    const knn::SearchResult found = index.search(point, own, monitor);
    add_stats(all.stats, found.stats);
    const auto earlier = std::ssize(nearest);
    for (const auto& [id, dist2] : found.neighbors) nearest.push_back({first_row + id, dist2});
    std::ranges::inplace_merge(nearest, nearest.begin() + earlier, std::less());
    nearest.resize(std::min(nearest.size(), options.k));
  }
  return all;
}

}  // namespace quadrat
