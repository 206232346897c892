#pragma once

#include <span>
#include <vector>

namespace quadrat::reranking {

// How closely each vector belongs with the first, under a weight for each dimension; higher is
// closer. The vectors lie one after another. Those that are tied to the first by many short chains
// of mutual neighbours beat those that are merely near it.
//
// This is manifold ranking (Zhou et al., "Ranking on Data Manifolds", NIPS 2003), on a graph whose
// edges go by ranks and by local scales.
std::vector<float> closeness_to_first(std::span<const float> vectors,
                                      std::span<const float> weights);

}  // namespace quadrat::reranking
