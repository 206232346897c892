#include "methods/labelling/report.h"

#include <numeric>

namespace quadrat::labelling {

Confusion Confusion::of(const Matrix& probabilities, std::span<const Label> truth) {
  Matrix counts(probabilities.columns, probabilities.columns);
  for (std::size_t tile = 0; tile < truth.size(); ++tile) {
    if (truth[tile] != kNoLabel) ++counts[truth[tile]][greatest(probabilities[tile])];
  }
  return {std::move(counts)};
}

std::size_t Confusion::tiles_of(std::size_t label) const {
  return static_cast<std::size_t>(std::accumulate(counts[label].begin(), counts[label].end(), 0.0));
}

std::optional<double> Confusion::accuracy_of(std::size_t label) const {
  if (tiles_of(label) == 0) return {};
  return static_cast<double>(counts[label][label]) / tiles_of(label);
}

double Confusion::accuracy() const {
  double right = 0;
  for (std::size_t c = 0; c < counts.rows; ++c) right += counts[c][c];
  return right / std::accumulate(counts.values.begin(), counts.values.end(), 0.0);
}

double Confusion::balanced_accuracy() const {
  double sum = 0;
  int present = 0;
  for (std::size_t c = 0; c < counts.rows; ++c) {
    sum += accuracy_of(c).value_or(0);
    present += accuracy_of(c).has_value();
  }
  return sum / present;
}

}  // namespace quadrat::labelling
