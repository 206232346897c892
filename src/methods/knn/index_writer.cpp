#include "methods/knn/index_writer.h"

#include "methods/knn/index_file.h"

namespace quadrat::knn {

IndexWriter::IndexWriter(std::filesystem::path path, std::size_t dim, BuildOptions options,
                         bool on_disk, std::size_t expected_count)
    : path_(std::move(path)), dim_(dim), options_(std::move(options)) {
  if (on_disk) {
    on_disk_.emplace(path_);
  } else {
    in_memory_.reserve(expected_count * dim);  // growing would double the peak
  }
}

void IndexWriter::add(std::span<const float> vectors) {
  if (on_disk_) {
    check_rows("vectors", vectors, dim_);
    on_disk_->write(std::as_bytes(vectors));
  } else {
    in_memory_.insert(in_memory_.end(), vectors.begin(), vectors.end());
  }
}

void IndexWriter::finish(const Monitor& monitor) && {
  const auto file =
      on_disk_ ? std::make_shared<const OpenFile>(on_disk_->temporary_path()) : nullptr;
  if (!file || file->mapping.bytes().empty()) {
    VectorIndex::build(std::move(in_memory_), dim_, options_, monitor).save(path_);
    return;
  }
  const auto bytes = file->mapping.bytes();
  const std::span floats(reinterpret_cast<const float*>(bytes.data()),
                         bytes.size() / sizeof(float));
  IndexContents index{Space(dim_, options_.bits, options_.blocks, options_.typical_weights),
                      VectorStore(dim_, floats, file)};
  const AtomicFile codes(path_);
  index.segments.push_back(build_segment_in_file(index.space, index.store, codes.temporary_path(),
                                                 options_.threads, monitor));
  write_index(index, path_);
}

}  // namespace quadrat::knn
