#include "quadrat/knn/vector_index.h"

#include <algorithm>
#include <limits>

#include "base/monitored_for.h"
#include "methods/knn/huge_pages.h"
#include "methods/knn/index_file.h"
#include "methods/knn/plan.h"
#include "methods/knn/product_search.h"
#include "methods/knn/query.h"
#include "methods/knn/segment_search.h"
#include "methods/knn/shortlist.h"
#include "quadrat/base/error.h"

namespace quadrat::knn {
namespace {

constexpr std::size_t kMaxVectors = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t kMaxUncoded = 1024;  // added vectors that every search measures one by one

void check_total(std::size_t count) {
  if (count > kMaxVectors) throw UsageError("vectors: an index holds at most {}", kMaxVectors);
}

void check_id(std::int64_t id, std::size_t size) {
  if (id < 0 || std::cmp_greater_equal(id, size))
    throw UsageError("ids: there is no vector {}", id);
}

// Codes the vectors that have none, together with each last segment that is not much larger. So
// there are O(log n) segments, and each vector is coded O(log n) times.
void code_the_rest(IndexContents& index, int threads, const Monitor& monitor) {
  Run ids{index.coded(), index.store.size() - index.coded()};
  std::size_t kept = index.segments.size();
  for (; kept > 0 && index.segments[kept - 1].places.ids.size <= 4 * ids.size; --kept) {
    const Run& earlier = index.segments[kept - 1].places.ids;
    ids = {earlier.first, earlier.size + ids.size};
  }
  Segment segment = build_segment(index.space, index.store, ids, threads, monitor);
  while (index.segments.size() > kept) index.segments.pop_back();
  index.segments.push_back(std::move(segment));
}

}  // namespace

struct VectorIndex::State : IndexContents {
  int threads = 0;  // for coding
};

VectorIndex::VectorIndex(std::unique_ptr<State> state) : state_(std::move(state)) {}
VectorIndex::VectorIndex(VectorIndex&&) noexcept = default;
VectorIndex& VectorIndex::operator=(VectorIndex&&) noexcept = default;
VectorIndex::~VectorIndex() = default;

VectorIndex VectorIndex::build(std::span<const float> vectors, std::size_t dim,
                               const BuildOptions& options, const Monitor& monitor) {
  std::vector<float> copy;
  copy.reserve(vectors.size());
  prefer_huge_pages(copy.data(), vectors.size_bytes());
  copy.assign(vectors.begin(), vectors.end());
  return build(std::move(copy), dim, options, monitor);
}

VectorIndex VectorIndex::build(std::vector<float>&& vectors, std::size_t dim,
                               const BuildOptions& options, const Monitor& monitor) {
  Space space(dim, options.bits, options.blocks, options.typical_weights);
  check_total(check_rows("vectors", vectors, dim));
  State state{{std::move(space), VectorStore(dim, std::move(vectors))}, options.threads};
  if (state.store.size() > 0) code_the_rest(state, options.threads, monitor);
  return VectorIndex(std::make_unique<State>(std::move(state)));
}

VectorIndex VectorIndex::load(const std::filesystem::path& path) {
  return VectorIndex(std::make_unique<State>(State{read_index(path)}));
}

void VectorIndex::verify(const Monitor& monitor) const {
  if (const OpenFile* file = state_->store.file()) verify_index(*file, monitor);
}

void VectorIndex::save(const std::filesystem::path& path) const {
  verify();  // or damage would get a fresh checksum
  write_index(*state_, path);
}

std::size_t VectorIndex::dim() const { return state_->space.dim; }

std::size_t VectorIndex::size() const { return state_->store.size(); }

std::size_t VectorIndex::removed_count() const { return state_->removed_count; }

std::size_t VectorIndex::code_bytes() const {
  std::size_t bytes = state_->removed.size();
  for (const Segment& segment : state_->segments) bytes += segment.places.bytes;
  return bytes;
}

std::span<const float> VectorIndex::vector(std::int64_t id) const {
  check_id(id, size());
  return state_->store[id];
}

void VectorIndex::read_vector(std::int64_t id, std::span<float> to) const {
  check_id(id, size());
  if (to.size() != dim()) throw UsageError("a vector has {} values, not {}", dim(), to.size());
  std::vector<float> buffer;
  std::ranges::copy(state_->store.fetch(id, buffer), to.begin());
}

std::int64_t VectorIndex::add(std::span<const float> vectors, const Monitor& monitor) {
  State& index = *state_;
  const std::size_t first = size();
  check_total(first + check_rows("vectors", vectors, dim()));
  index.store.append(vectors);
  try {
    if (!index.removed.empty()) index.removed.resize(size());
    if (size() - index.coded() > kMaxUncoded) code_the_rest(index, index.threads, monitor);
  } catch (...) {
    index.store.truncate(first);
    if (!index.removed.empty()) index.removed.resize(first);
    throw;
  }
  return static_cast<std::int64_t>(first);
}

void VectorIndex::remove(std::span<const std::int64_t> ids) {
  for (const std::int64_t id : ids) check_id(id, size());
  if (!ids.empty()) state_->removed.resize(size());
  for (const std::int64_t id : ids) {
    state_->removed_count += std::exchange(state_->removed[id], 1) == 0;
  }
}

SearchResult VectorIndex::search(std::span<const float> query, const SearchOptions& options,
                                 const Monitor& monitor) const {
  const State& index = *state_;
  Query search(index.store, index.removed, query, options);
  if (options.k == 0) return search.finish();
  if (!options.first_layer_only) search.start_from_previous();
  for (const Segment& segment : index.segments) {
    search_segment(index.space, segment, search, monitor);
  }
  const Run uncoded{index.coded(), size() - index.coded()};
  if (options.first_layer_only && uncoded.size > 0) {
    search.measure_by(first_layer_metric(search.metric()));
  }
  visit_all(search, uncoded, monitor);
  return search.finish();
}

Metric VectorIndex::first_layer_metric(const Metric& metric) const {
  if (state_->segments.empty()) return metric;
  const SearchOptions options{.metric = &metric, .first_layer_only = true};
  const Query any(state_->store, {}, vector(0), options);
  return knn::first_layer_metric(state_->space, state_->segments.front(), any).value_or(metric);
}

std::vector<SearchResult> VectorIndex::search_batch(std::span<const float> queries,
                                                    const SearchOptions& options,
                                                    const Monitor& monitor) const {
  const std::size_t count = check_rows("query", queries, dim());
  if (count == 0) return {};
  if (options.previous.size() % count != 0) {
    throw UsageError("previous: {} ids cannot be shared among {} queries", options.previous.size(),
                     count);
  }
  const Metric identity = Metric::identity(dim());
  Batch batch{state_->store, state_->removed, queries, options};
  if (!options.metric) batch.options.metric = &identity;

  std::vector<std::optional<SearchResult>> found(count);
  const auto search_alone = [&](std::span<const std::size_t> numbers) {
    monitored_for(numbers.size(), options.threads, monitor, [&](std::size_t i, const Monitor& own) {
      SearchOptions one = batch.options_of(numbers[i]);
      if (numbers.size() > 1 && one.threads >= 0) one.threads = 1;
      found[numbers[i]] = search(batch.point(numbers[i]), one, own);
    });
  };
  const auto unanswered = [&] {
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; i < count; ++i) {
      if (!found[i]) numbers.push_back(i);
    }
    return numbers;
  };

  // A few queries show what the layers cost on these vectors; the rest may do better together.
  const std::vector<std::size_t> probes = batch.probes();
  search_alone(probes);
  double cost_alone = 0;
  for (const std::size_t i : probes) cost_alone += batch.cost_of(found[i]->stats) / probes.size();
  search_by_products(batch, unanswered(), cost_alone, found, monitor);
  search_alone(unanswered());

  std::vector<SearchResult> results;
  results.reserve(count);
  for (auto& result : found) results.push_back(std::move(*result));
  return results;
}

}  // namespace quadrat::knn
