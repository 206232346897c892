#pragma once

#include <optional>
#include <string>

#include "operations/teaching/lessons.h"
#include "quadrat/semantic/labellers.h"

namespace quadrat::semantic {

struct TrainOptions {
  Sources sources;
  std::optional<int> tile_size;  // the collection's by default
  std::string name = "default";
};

// Stores the result as the next version of its name, and makes it the current labeller.
StoredLabeller train(Collection& collection, const TrainOptions& options,
                     const Monitor& monitor = {});

}  // namespace quadrat::semantic
