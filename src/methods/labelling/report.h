#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "methods/labelling/matrix.h"
#include "quadrat/labelling/labels.h"

namespace quadrat::labelling {

// Counts of tiles: a row for each true class, a column for each class given.
struct Confusion {
  // From a row of probabilities for each tile; tiles whose truth is kNoLabel do not count.
  static Confusion of(const Matrix& probabilities, std::span<const Label> truth);

  std::size_t tiles_of(std::size_t label) const;
  std::optional<double> accuracy_of(std::size_t label) const;  // none for a class with no tiles
  double accuracy() const;
  double balanced_accuracy() const;  // the mean of the classes' accuracies

  Matrix counts;
};

struct Stage {
  std::string name;
  Confusion confusion;
};

// How a labeller did under cross-validation.
struct Report {
  std::uint64_t tiles_given = 0;  // labelled; more than were used if the set had to be sampled
  std::string held_out;           // what the folds were made of: "pictures", "blocks" or "tiles"
  std::vector<Stage> stages;      // the last is what the labeller does by default
};

}  // namespace quadrat::labelling
