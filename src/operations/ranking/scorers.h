#pragma once

// What reorders an exact shortlist. A scorer sees only that list and what it was made with, never
// the rest of the collection, so one machine and many shards agree.

#include <functional>
#include <map>

#include "operations/ranking/row_distance.h"

namespace quadrat {

struct Scorer {
  std::size_t depth = 0;  // the shortest list that is worth its while

  // Sets or adjusts each candidate's score, after the scorers before it. The list is in order of
  // distance, and is not empty.
  std::function<void(std::span<Candidate> shortlist, const RowDistance& distance)> score;
};

using Relevance = std::function<double(std::span<const float> vector)>;

// What a learner predicts from the marks. There is a prediction for each set of analyses that rows
// have, which may be empty unless it is for all of them.
Scorer by_relevance(std::map<ExtractorSet, Relevance> predictions, std::size_t depth);

// Adds the similarity to a direction, with `say` times the spread that the scores have.
Scorer by_direction(std::vector<float> direction, double say);

// Takes off the labels' part of the distance, times `gain`.
Scorer by_wrong_labels(double gain);

// 1 - distance.
Scorer by_closeness();

// For a search that has no like to learn an unlike against.
struct Unliked {
  std::vector<float> vector;
  ExtractorSet analyses = 0;   // that the vector has
  std::vector<float> weights;  // one for each dimension
  double cost = 0;             // to a copy of it; a row at the list's mean distance pays a ninth
};
Scorer by_avoiding(Unliked unliked);

}  // namespace quadrat
