#pragma once

#include <optional>

#include "methods/labelling/labeller.h"
#include "methods/labelling/training_set.h"

namespace quadrat::labelling {

struct TrainingOptions {
  std::optional<SvmSettings> svm;  // chosen by cross-validation unless given
  int threads = 0;
};

// The same set gives the same labeller, on any number of threads. Throws UsageError unless two
// classes have tiles.
Labeller train(const TrainingSet& set, std::vector<TileClass> classes, TileKind tiles,
               const TrainingOptions& options = {}, const Monitor& monitor = {});

}  // namespace quadrat::labelling
