#pragma once

#include <cstdint>
#include <numeric>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "methods/labelling/classifier.h"
#include "methods/labelling/scene.h"

namespace quadrat::labelling {

// Gathers labelled scenes in bounded memory. It keeps patches of tiles, so that context can be
// learnt; past `most_tiles` it keeps a sample of them, in which rare classes come first.
class TrainingSet {
 public:
  explicit TrainingSet(std::size_t classes, std::size_t most_tiles = 100'000)
      : most_tiles_(most_tiles), given_(classes) {}

  // `truth` has a label, or kNoLabel, for every cell of the grid. Scenes with the same `source`,
  // such as the frames of one video, are held out together.
  void add(const Scene& scene, std::span<const Label> truth, std::size_t source);

  // The number of labelled tiles added, for each class.
  const std::vector<std::uint64_t>& given() const { return given_; }

  std::uint64_t total_given() const { return std::reduce(given_.begin(), given_.end()); }

  // Whether most tiles of the scenes have no label.
  bool is_sparse() const { return 2 * total_given() < tiles_seen_; }

  // A uniform sample of the vectors of all tiles, labelled or not.
  const Matrix& background() const { return background_; }

  struct Folded {
    Samples samples;
    Lattice lattice;
    std::string held_out;  // as in Report
  };

  // Folds are whole pictures, else blocks of tiles, else tiles: the largest that spread the
  // classes.
  Folded fold() const;

 private:
  struct Patch {
    Scene scene;
    std::vector<Label> labels;  // for each tile
    std::size_t source = 0;
    std::uint64_t lot = 0;  // the order in which patches are kept
  };

  void sample_background(const Matrix& vectors);
  std::vector<bool> patches_to_keep() const;
  void drop_excess();

  std::size_t most_tiles_;
  std::vector<std::uint64_t> given_;
  std::vector<Patch> patches_;
  std::size_t tiles_kept_ = 0;
  Matrix background_;
  std::uint64_t tiles_seen_ = 0;
  std::mt19937_64 random_;
};

}  // namespace quadrat::labelling
