#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "quadrat/base/monitor.h"
#include "quadrat/knn/metric.h"
#include "quadrat/knn/search.h"

namespace quadrat::knn {

struct BuildOptions {
  int bits = 0;  // of code for each dimension, 2 to 16; 0 chooses for speed

  // Sizes of the runs of dimensions that queries weigh as wholes, or leave out. Empty: one run.
  std::vector<int> blocks;

  // The weights that most queries will use, one for each dimension. Affects speed only.
  std::vector<float> typical_weights;

  int threads = 0;  // 0: all cores
};

// Exact nearest neighbours under a metric that may change with every query (docs/vector-index.md).
// A vector's id is its position in the order of adding, and is never reused.
// Any number of threads may call const methods at once; add() and remove() need the index alone.
class VectorIndex {
 public:
  static VectorIndex build(std::span<const float> vectors, std::size_t dim,
                           const BuildOptions& options = {}, const Monitor& monitor = {});
  // Keeps `vectors` instead of copying them.
  static VectorIndex build(std::vector<float>&& vectors, std::size_t dim,
                           const BuildOptions& options = {}, const Monitor& monitor = {});

  // Maps the file, and checks its header and its length. Throws Error if they are wrong.
  static VectorIndex load(const std::filesystem::path& path);
  // Reads the whole of a loaded file. Throws Error if any byte differs from what was saved.
  void verify(const Monitor& monitor = {}) const;
  // Throws Error rather than replace a file that is not an index.
  void save(const std::filesystem::path& path) const;

  VectorIndex(VectorIndex&&) noexcept;
  VectorIndex& operator=(VectorIndex&&) noexcept;
  ~VectorIndex();

  std::size_t dim() const;
  std::size_t size() const;  // ids given out, those removed included
  std::size_t removed_count() const;
  std::size_t code_bytes() const;  // all but the floats: what searching keeps in memory
  std::span<const float> vector(std::int64_t id) const;          // valid until the next add()
  void read_vector(std::int64_t id, std::span<float> to) const;  // maps none of a loaded file

  // Returns the id of the first new vector.
  std::int64_t add(std::span<const float> vectors, const Monitor& monitor = {});
  // Throws, removing nothing, if an id was never given out.
  void remove(std::span<const std::int64_t> ids);

  SearchResult search(std::span<const float> query, const SearchOptions& options = {},
                      const Monitor& monitor = {}) const;

  // The metric that `first_layer_only` ranks by, for vectors that have no codes.
  Metric first_layer_metric(const Metric& metric) const;

  // One result for each row of `queries`. `options.previous` holds an equal share for each.
  std::vector<SearchResult> search_batch(std::span<const float> queries,
                                         const SearchOptions& options = {},
                                         const Monitor& monitor = {}) const;

 private:
  struct State;
  explicit VectorIndex(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace quadrat::knn
