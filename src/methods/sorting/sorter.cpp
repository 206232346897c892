#include "methods/sorting/sorter.h"

#include <algorithm>
#include <cmath>

namespace quadrat::sorting {

Sights::Sights(const Matrix& vectors, const Spread& spread)
    : directions(centred(vectors, spread.centre)), distances(vectors.rows) {
  if (spread.axes.rows > 0) {
    Matrix changes = spread.axes;
    for (std::size_t k = 0; k < changes.rows; ++k) scale(changes[k], spread.damping[k] - 1);
    add(dot_products(dot_products(directions, spread.axes), transposed(changes)).values, 1,
        directions.values);
  }
  for (std::size_t i = 0; i < directions.rows; ++i) distances[i] = normalise(directions[i]);
}

Matrix Scores::of(const Matrix& directions) const {
  Matrix scores = dot_products(directions, weights);
  for (std::size_t i = 0; i < scores.rows; ++i) add(offsets, 1, scores[i]);
  return scores;
}

void Scores::sharpen(float times) {
  scale(weights.values, times);
  scale(offsets, times);
}

Verdict Verdict::of(std::span<const float> chances) {
  const std::size_t best = greatest(chances.first(chances.size() - 1));
  return {chances.back() > 0.5F ? kNoLabel : static_cast<Label>(best), chances[best]};
}

Matrix Sorter::chances(const Matrix& vectors) const {
  const Sights sights(vectors, spread);
  const Matrix score = scores.of(sights.directions);
  const Matrix likeness = dot_products(sights.directions, prototypes);
  Matrix result(vectors.rows, classes.size() + 1);
  for (std::size_t i = 0; i < vectors.rows; ++i) {
    weigh(score[i], std::ranges::max(likeness[i]), sights.distances[i], result[i]);
  }
  return result;
}

void Sorter::weigh(std::span<const float> score, float likeness, float distance,
                   std::span<float> chances) const {
  const float of_some =
      distance > reach ? 0 : 1 / (1 + std::exp((least_likeness - likeness) / likeness_step));
  const std::span<float> of_each = chances.first(score.size());
  std::ranges::copy(score, of_each.begin());
  labelling::softmax(of_each);
  scale(of_each, of_some);
  chances.back() = 1 - of_some;
}

}  // namespace quadrat::sorting
