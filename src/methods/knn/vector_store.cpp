#include "methods/knn/vector_store.h"

#include <hwy/cache_control.h>
#include <unistd.h>

#include <algorithm>

#include "quadrat/base/error.h"

namespace quadrat::knn {

void OpenFile::read(std::span<const std::byte> part, void* to) const {
  const auto got = pread(descriptor.get(), to, part.size(), part.data() - mapping.bytes().data());
  if (got < 0) throw_system_error(path);
  if (std::cmp_less(got, part.size())) throw_damaged("it is cut short");
}

void OpenFile::throw_damaged(std::string_view cause) const {
  throw Error(About(path), "the index is damaged: {}", cause);
}

std::span<const float> VectorStore::fetch(Run ids, std::vector<float>& buffer) const {
  const std::size_t at = ids.first * dim_;
  if (at >= borrowed_.size()) return owned().subspan(at - borrowed_.size(), ids.size * dim_);
  const auto rows = borrowed_.subspan(at, std::min(ids.size * dim_, borrowed_.size() - at));
  if (!file_) return rows;
  buffer.resize(rows.size());
  file_->read(std::as_bytes(rows), buffer.data());
  return buffer;
}

void VectorStore::prefetch(std::size_t id) const {
  constexpr std::size_t kLine = 16;    // floats
  constexpr std::size_t kStart = 128;  // after which the processor follows by itself
  if (in_file(id)) return;
  const float* row = (*this)[id].data();
  for (std::size_t i = 0; i < std::min(dim_, kStart); i += kLine) hwy::Prefetch(row + i);
  hwy::Prefetch(row + dim_ - 1);
}

void VectorStore::append(std::span<const float> vectors) {
  const std::vector<float> copy(vectors.begin(), vectors.end());  // they may be rows of this store
  owned_.insert(owned_.end(), copy.begin(), copy.end());
}

}  // namespace quadrat::knn
