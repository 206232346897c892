#pragma once

// A Markov random field over each tile's eight neighbours: Newsam et al., section 2.3.

#include <span>
#include <vector>

#include "methods/labelling/scene.h"
#include "quadrat/labelling/labels.h"

namespace quadrat::labelling {

// The four co-occurrence matrices, one below the other: the joint probabilities of a tile's class
// (row) and its neighbour's (column). Marks rarely touch, so the counts start from a few imagined
// pairs that mostly agree.
Matrix co_occurrences(const Lattice& lattice, std::span<const Label> labels, std::size_t classes);

struct FieldSettings {
  float coupling = 0;  // the paper's alpha, with beta = 1
  float rarity = 0;    // a tile gains this times -log of its class's frequency
};

// Both take and return a row of class probabilities for each tile.

// Mean-field inference, with pointwise mutual information between neighbours. The paper's joint
// probabilities count a class's frequency eight more times, which erases rare classes.
Matrix mean_field(const Lattice& lattice, const Matrix& evidence, const Matrix& joint,
                  FieldSettings settings);

// The paper's baseline: joint probabilities, and one pass from the top left in which each tile
// takes its best label given the four neighbours already labelled.
Matrix greedy_pass(const Lattice& lattice, const Matrix& evidence, const Matrix& joint,
                   float coupling);

}  // namespace quadrat::labelling
