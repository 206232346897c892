#include "quadrat/knn/vector_index.h"

#include <algorithm>
#include <cstring>

#include "quadrat/base/files.h"

namespace quadrat::knn {

SearchResult scan(std::span<const float> vectors, std::size_t dim, std::span<const float> query,
                  const SearchOptions& options) {
  const Metric metric = options.metric ? *options.metric : Metric::identity(dim);
  SearchResult result;
  for (std::size_t id = 0; id < vectors.size() / dim; ++id) {
    if (!options.allowed.empty() && !options.allowed[id]) continue;
    const double dist2 = metric.squared_distance(vectors.subspan(id * dim, dim), query);
    if (dist2 <= options.within) result.neighbors.push_back({static_cast<std::int64_t>(id), dist2});
    ++result.stats.visits;
  }
  std::sort(result.neighbors.begin(), result.neighbors.end());
  result.neighbors.resize(std::min(options.k, result.neighbors.size()));
  return result;
}

struct VectorIndex::State {
  std::size_t dim = 0;
  std::vector<float> vectors;
  std::vector<std::uint8_t> live;
};

VectorIndex::VectorIndex(std::unique_ptr<State> state) : state_(std::move(state)) {}
VectorIndex::VectorIndex(VectorIndex&&) noexcept = default;
VectorIndex& VectorIndex::operator=(VectorIndex&&) noexcept = default;
VectorIndex::~VectorIndex() = default;

VectorIndex VectorIndex::build(std::span<const float> vectors, std::size_t dim,
                               const BuildOptions& options, const Monitor& monitor) {
  return build(std::vector(vectors.begin(), vectors.end()), dim, options, monitor);
}
VectorIndex VectorIndex::build(std::vector<float>&& vectors, std::size_t dim, const BuildOptions&,
                               const Monitor&) {
  std::vector<std::uint8_t> live(vectors.size() / dim, 1);
  return VectorIndex(std::make_unique<State>(State{dim, std::move(vectors), std::move(live)}));
}
VectorIndex VectorIndex::load(const std::filesystem::path& path) {
  const MappedFile file(path);
  std::size_t shape[2] = {};
  if (file.bytes().size() >= sizeof shape) std::memcpy(shape, file.bytes().data(), sizeof shape);
  if (file.bytes().size() != sizeof shape + shape[0] * (shape[1] * 4 + 1))
    throw Error("{}: the index is damaged", path.string());
  const auto* floats = reinterpret_cast<const float*>(file.bytes().data() + sizeof shape);
  VectorIndex index = build({floats, shape[0] * shape[1]}, shape[1]);
  std::memcpy(index.state_->live.data(), floats + shape[0] * shape[1], shape[0]);
  return index;
}
void VectorIndex::verify(const Monitor&) const {}
void VectorIndex::save(const std::filesystem::path& path) const {
  AtomicFile file(path);
  const std::size_t shape[2] = {size(), dim()};
  file.write(std::as_bytes(std::span(shape)));
  file.write(std::as_bytes(std::span(state_->vectors)));
  file.write(std::as_bytes(std::span(state_->live)));
  file.commit();
}
std::size_t VectorIndex::dim() const { return state_->dim; }
std::size_t VectorIndex::size() const { return state_->live.size(); }
std::size_t VectorIndex::removed_count() const { return std::ranges::count(state_->live, 0); }
std::size_t VectorIndex::code_bytes() const { return size(); }
std::span<const float> VectorIndex::vector(std::int64_t id) const {
  return std::span(state_->vectors).subspan(id * dim(), dim());
}
std::int64_t VectorIndex::add(std::span<const float> vectors, const Monitor&) {
  const auto first = static_cast<std::int64_t>(size());
  state_->vectors.insert(state_->vectors.end(), vectors.begin(), vectors.end());
  state_->live.resize(state_->vectors.size() / dim(), 1);
  return first;
}
void VectorIndex::remove(std::span<const std::int64_t> ids) {
  for (const std::int64_t id : ids) state_->live.at(id) = 0;
}
SearchResult VectorIndex::search(std::span<const float> query, const SearchOptions& options,
                                 const Monitor&) const {
  std::vector<std::uint8_t> allowed = state_->live;
  for (std::size_t id = 0; id < options.allowed.size(); ++id)
    allowed.at(id) &= options.allowed[id] != 0;
  SearchOptions masked = options;
  masked.allowed = allowed;
  return scan(state_->vectors, dim(), query, masked);
}
std::vector<SearchResult> VectorIndex::search_batch(std::span<const float> queries,
                                                    const SearchOptions& options,
                                                    const Monitor& monitor) const {
  std::vector<SearchResult> results;
  for (std::size_t i = 0; i < queries.size(); i += dim())
    results.push_back(search(queries.subspan(i, dim()), options, monitor));
  return results;
}

}  // namespace quadrat::knn
