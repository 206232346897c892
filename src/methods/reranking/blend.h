#pragma once

#include <span>
#include <vector>

namespace quadrat::reranking {

// A run of each vector's values.
struct Feature {
  enum class Kind { colour, look, model };
  Kind kind = Kind::look;
  int size = 0;
  double emphasis = 1;  // the user's weight over the default one; 0 leaves the feature out
};

// A weight for each dimension that suits these vectors, which lie one after another. Features are
// weighed by how much they vary here, so that none is drowned by the scale of another.
std::vector<float> blend(std::span<const float> vectors, std::span<const Feature> features);

}  // namespace quadrat::reranking
