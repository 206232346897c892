#pragma once

// Fisher's linear discriminant with a shrunk covariance, which also learns from unlabelled
// pictures.

#include <span>

#include "methods/sorting/sorter.h"

namespace quadrat::sorting {

struct Discriminant {
  // A row of `directions` whose label is kNoLabel may be of any class, or of none. Every class must
  // have a labelled row.
  static Discriminant fit(const Matrix& directions, std::span<const Label> labels,
                          std::size_t classes);

  Scores scores;      // not calibrated, but on one scale however many rows are labelled
  Matrix prototypes;  // the mean direction of each class's labelled rows
};

struct Moments {
  static Moments of(std::span<const float> values);  // not of none

  float mean = 0;
  float deviation = 0;
};

}  // namespace quadrat::sorting
