// The native half of quadrat.VectorIndex. quadrat/_vector_index.py converts and shapes the arrays.

#include "quadrat/knn/vector_index.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <mutex>
#include <shared_mutex>

#include "bindings.h"

namespace nb = nanobind;

namespace quadrat::python {
namespace {

template <class T, class... Shape>
using Array = nb::ndarray<T, Shape..., nb::c_contig, nb::device::cpu>;
using Rows = Array<const float, nb::ndim<2>>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class Input>
auto values(const Input& array) {
  return std::span(array.data(), array.size());
}

// Methods run without the GIL, so that a thread which waits for the lock blocks no other.
class SharedIndex {
 public:
  explicit SharedIndex(knn::VectorIndex index) : index_(std::move(index)) {}

  template <class Function>
  auto read(const Function& function) const {
    const std::shared_lock lock = [&] {
      const std::scoped_lock queue(turn_);
      return std::shared_lock(mutex_);
    }();
    return function(index_);
  }

  template <class Function>
  auto write(const Function& function) {
    const std::scoped_lock queue(turn_);
    const std::scoped_lock lock(mutex_);
    return function(index_);
  }

 private:
  knn::VectorIndex index_;
  mutable std::shared_mutex mutex_;
  mutable std::mutex turn_;  // stops a stream of searches from starving a writer
};

template <std::size_t (knn::VectorIndex::*Getter)() const>
std::size_t get(const SharedIndex& self) {
  return self.read([](const knn::VectorIndex& index) { return (index.*Getter)(); });
}

SharedIndex* build(const Rows& vectors, int bits, std::vector<int> blocks, int threads) {
  const knn::BuildOptions options{.bits = bits, .blocks = std::move(blocks), .threads = threads};
  return new SharedIndex(
      knn::VectorIndex::build(values(vectors), vectors.shape(1), options, interruptible()));
}

SharedIndex* load(const std::filesystem::path& path, bool verify) {
  knn::VectorIndex index = knn::VectorIndex::load(path);
  if (verify) index.verify(interruptible());
  return new SharedIndex(std::move(index));
}

void save(const SharedIndex& self, const std::filesystem::path& path) {
  self.read([&](const knn::VectorIndex& index) { index.save(path); });
}

std::int64_t add(SharedIndex& self, const Rows& vectors) {
  return self.write(
      [&](knn::VectorIndex& index) { return index.add(values(vectors), interruptible()); });
}

void remove(SharedIndex& self, const Array<const std::int64_t>& ids) {
  self.write([&](knn::VectorIndex& index) { index.remove(values(ids)); });
}

std::optional<knn::Metric> to_metric(const std::optional<Array<const double>>& weights) {
  if (!weights) return std::nullopt;
  if (weights->ndim() == 1) return knn::Metric::diagonal(values(*weights));
  return knn::Metric::full(weights->shape(0), values(*weights));
}

void read_vectors(const SharedIndex& self, const Array<const std::int64_t>& ids,
                  const Array<float>& vectors) {
  self.read([&](const knn::VectorIndex& index) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      index.read_vector(ids.data()[i], values(vectors).subspan(i * index.dim(), index.dim()));
    }
  });
}

// Fills `dist2` and `ids`, whose last axis has length k.
std::vector<knn::SearchStats> search(const SharedIndex& self, const Array<const float>& queries,
                                     const std::optional<Array<const double>>& weights,
                                     const std::optional<Array<const std::int64_t>>& previous,
                                     const std::optional<Array<const std::uint8_t>>& allowed,
                                     double within, int threads, bool first_layer_only,
                                     const Array<double>& dist2, const Array<std::int64_t>& ids,
                                     bool explain) {
  const std::optional<knn::Metric> metric = to_metric(weights);
  knn::SearchOptions options{.k = ids.shape(ids.ndim() - 1),
                             .metric = metric ? &*metric : nullptr,
                             .within = within,
                             .threads = threads,
                             .first_layer_only = first_layer_only};
  if (previous) options.previous = values(*previous);
  if (allowed) options.allowed = values(*allowed);
  std::vector<knn::SearchResult> results = self.read([&](const knn::VectorIndex& index) {
    return index.search_batch(values(queries), options, interruptible());
  });

  std::vector<knn::SearchStats> stats;
  for (std::size_t row = 0; row < results.size(); ++row) {
    auto& neighbors = results[row].neighbors;
    neighbors.resize(options.k, {-1, std::numeric_limits<double>::infinity()});
    std::ranges::transform(neighbors, dist2.data() + row * options.k, &knn::Neighbor::dist2);
    std::ranges::transform(neighbors, ids.data() + row * options.k, &knn::Neighbor::id);
    neighbors = std::vector<knn::Neighbor>();
    if (explain) stats.push_back(std::move(results[row].stats));
  }
  return stats;
}

}  // namespace

void bind_vector_index(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<knn::LayerStats>(module, "LayerStats")
      .def_ro("name", &knn::LayerStats::name)
      .def_ro("dimensions", &knn::LayerStats::dimensions)
      .def_ro("vectors_in", &knn::LayerStats::vectors_in)
      .def_ro("vectors_kept", &knn::LayerStats::vectors_kept)
      .def_ro("bytes_read", &knn::LayerStats::bytes_read)
      .def("__repr__", [](const knn::LayerStats& layer) {
        return nb::str(
                   "LayerStats(name={!r}, dimensions={}, vectors_in={}, vectors_kept={}, "
                   "bytes_read={})")
            .format(layer.name, layer.dimensions, layer.vectors_in, layer.vectors_kept,
                    layer.bytes_read);
      });
  nb::class_<knn::SearchStats>(module, "SearchStats")
      .def_ro("layers", &knn::SearchStats::layers)
      .def_ro("candidates", &knn::SearchStats::candidates)
      .def_ro("visits", &knn::SearchStats::visits)
      .def("__repr__", [](const knn::SearchStats& stats) {
        return nb::str("SearchStats(candidates={}, visits={}, layers={})")
            .format(stats.candidates, stats.visits, stats.layers);
      });
  nb::class_<SharedIndex>(module, "Index")
      .def_static("build", build, WithoutGil())
      .def_static("load", load, WithoutGil())
      .def("save", save, WithoutGil())
      .def("dim", get<&knn::VectorIndex::dim>, WithoutGil())
      .def("size", get<&knn::VectorIndex::size>, WithoutGil())
      .def("removed_count", get<&knn::VectorIndex::removed_count>, WithoutGil())
      .def("code_bytes", get<&knn::VectorIndex::code_bytes>, WithoutGil())
      .def("read_vectors", read_vectors, "ids"_a, "vectors"_a.noconvert(), WithoutGil())
      .def("add", add, WithoutGil())
      .def("remove", remove, WithoutGil())
      .def("search", search, "queries"_a, "weights"_a.none(), "previous"_a.none(),
           "allowed"_a.none(), "within"_a, "threads"_a, "first_layer_only"_a, "dist2"_a.noconvert(),
           "ids"_a.noconvert(), "explain"_a, WithoutGil());
}

}  // namespace quadrat::python
