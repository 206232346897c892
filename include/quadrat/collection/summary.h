#pragma once

#include <string>
#include <vector>

#include "quadrat/collection/collection.h"
#include "quadrat/collection/progress.h"
#include "quadrat/collection/settings.h"

namespace quadrat {

struct Summary {
  struct Skipped {
    std::string path;
    std::string reason;
  };

  std::size_t files = 0;
  std::size_t videos = 0;
  std::size_t items = 0;  // pictures and key frames
  std::size_t tiles = 0;
  std::size_t marks = 0;
  std::size_t bytes = 0;  // of the collection's folder
  std::vector<std::string> roots;
  std::vector<Skipped> skipped;
  catalog::Settings settings;
  Progress progress;
  std::vector<Block> features;
  std::vector<Block> tile_features;
};

// A collection that does not exist yet is empty, and is not made.
Summary summarise(Collection& collection);

}  // namespace quadrat
