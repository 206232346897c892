#pragma once

// Where the layers rule out little, the queries of a batch do better by sharing their arithmetic:
// one matrix product in 16-bit integers bounds every distance from both sides.

#include <optional>
#include <span>
#include <vector>

#include "methods/knn/query.h"
#include "quadrat/base/monitor.h"

namespace quadrat::knn {

// Queries under one metric, which `options` must name.
struct Batch {
  const VectorStore& store;
  std::span<const std::uint8_t> removed;
  std::span<const float> points;
  SearchOptions options;

  std::size_t size() const { return points.size() / store.dim(); }
  std::span<const float> point(std::size_t i) const {
    return points.subspan(i * store.dim(), store.dim());
  }
  SearchOptions options_of(std::size_t i) const;

  // The numbers of a few queries, spread over the batch.
  std::vector<std::size_t> probes() const;

  // Of a search through the layers, in the unit of visit_cost().
  double cost_of(const SearchStats& stats) const;
};

// Answers those of the queries `numbers` that it can for less than `cost_alone` each, if any.
void search_by_products(const Batch& batch, std::span<const std::size_t> numbers, double cost_alone,
                        std::span<std::optional<SearchResult>> results, const Monitor& monitor);

}  // namespace quadrat::knn
