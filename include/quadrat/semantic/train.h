#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "quadrat/semantic/labellers.h"

namespace quadrat::semantic {

// With neither masks nor polygons, the collection's marks.
struct Sources {
  std::vector<std::filesystem::path> images;  // files and folders; none means the collection's
  std::filesystem::path masks;                // a folder, or the mask of a single image
  std::filesystem::path classes;              // CSV; needed with masks
  std::string encoding;                       // of that file; empty for UTF-8
  std::filesystem::path polygons;             // GeoJSON
  std::string field;                          // the polygons' property that names their class
  bool marks = false;                         // use the marks as well
};

struct TrainOptions {
  Sources sources;
  std::optional<int> tile_size;  // the collection's by default
  std::string name = "default";
};

// Stores the result as the next version of its name, and makes it the current labeller. If many
// marks could not be used, and the current one learnt from more, that one stays, with a warning.
StoredLabeller train(Collection& collection, const TrainOptions& options,
                     const Monitor& monitor = {});

struct Comparison {
  struct Score {
    std::string name;
    int version = 0;
    std::size_t tiles = 0;
    double accuracy = 0;
    double balanced_accuracy = 0;
  };

  std::string test;  // a phrase that says what was measured
  std::vector<Score> scores;
};

// Scores labellers on the same marks, none of which it has seen when it judges them: one that
// learnt from marks is trained again without each quarter of them. Stores no labeller.
Comparison compare_labellers(Collection& collection, std::span<const std::string> references,
                             const Monitor& monitor = {});

}  // namespace quadrat::semantic
