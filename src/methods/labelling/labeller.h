#pragma once

// Labels tiles as in Newsam et al., "Issues in managing image and video data", section 2.
// docs/labelling.md lists the stages and where they depart from the paper.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "methods/labelling/classifier.h"
#include "methods/labelling/field.h"
#include "methods/labelling/report.h"
#include "quadrat/records/record.h"

namespace quadrat::labelling {

// The tiles that a labeller understands.
struct TileKind {
  std::vector<Extractor> extractors;
  int tile_size = 0;
  double ground_size = 0;     // metres a pixel; 0 if unknown
  std::vector<int> bands;     // as in ExtractSettings
  std::vector<double> range;  // likewise
};

// From a tile's vector to what the classifiers see.
struct Inputs {
  Matrix own(Matrix vectors) const;

  // The coordinates whose means describe a tile's surroundings.
  Matrix summary(const Matrix& own) const { return project(own, summary_axes); }

  static Matrix side_by_side(const Matrix& own, const Matrix& surroundings);

  std::vector<float> centre;
  std::vector<float> scale;
  Matrix summary_axes;
};

// Not changed by use, so threads may share one.
struct Labeller {
  // Throws Error if the scene's vectors are not of this labeller's length.
  Layout label(const Scene& scene, Context context = Context::full, int threads = 1,
               const Monitor& monitor = {}) const;

  // Turns a classifier's probabilities, which hold the classes' frequencies among the labelled
  // tiles, into those for their frequencies in the pictures.
  Matrix reweigh(Matrix probabilities) const;

  std::vector<TileClass> classes;
  TileKind tiles;
  Inputs inputs;
  Classifier alone;
  Classifier surrounded;
  std::vector<float> class_weights;
  Matrix joint;  // see co_occurrences
  FieldSettings field;
  float greedy_coupling = 0;
  Report report;
};

}  // namespace quadrat::labelling
