// Exact neighbours under weights that change from one query to the next.

#include <iostream>
#include <vector>

#include "quadrat/knn/vector_index.h"

namespace knn = quadrat::knn;

int main() {
  std::vector<float> grid;  // the point (x, y) has the id 100 y + x
  for (int y = 0; y < 100; ++y) {
    for (int x = 0; x < 100; ++x) {
      grid.insert(grid.end(), {static_cast<float>(x), static_cast<float>(y)});
    }
  }
  const auto index = knn::VectorIndex::build(grid, 2);

  const std::vector<float> query{20, 50};
  for (const std::vector<float>& weights : {std::vector<float>{1, 9}, std::vector<float>{9, 1}}) {
    const auto metric = knn::Metric::diagonal(weights);
    const knn::SearchResult result = index.search(query, {.k = 3, .metric = &metric});
    for (const knn::Neighbor& neighbor : result.neighbors) std::cout << neighbor.id << ' ';
    std::cout << '\n';
  }
}
