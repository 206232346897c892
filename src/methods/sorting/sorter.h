#pragma once

// A labeller of whole pictures. docs/sorting.md gives the method.

#include <string>
#include <vector>

#include "methods/labelling/report.h"
#include "methods/sorting/spread.h"
#include "quadrat/records/record.h"

namespace quadrat::sorting {

using labelling::kNoLabel;
using labelling::Label;

// Pictures as a sorter sees them: from the centre of a Spread, with its widest axes damped.
struct Sights {
  Sights(const Matrix& vectors, const Spread& spread);

  Matrix directions;
  std::vector<float> distances;
};

// A linear score for each class.
struct Scores {
  Matrix of(const Matrix& directions) const;
  void sharpen(float times);

  Matrix weights;  // a row for each class
  std::vector<float> offsets;
};

struct Verdict {
  // From the chance of each class, and last that of none.
  static Verdict of(std::span<const float> chances);

  Label label = kNoLabel;  // kNoLabel for a picture that is unlike every class
  float confidence = 0;    // the chance of the likeliest class, so under a half for such a picture
};

// Not changed by use, so threads may share one.
struct Sorter {
  // A row for each picture: the chance of each class, and last that of none of them. The vectors
  // are the extractor's.
  Matrix chances(const Matrix& vectors) const;

  // The last step of that, for one picture, from its scores, greatest likeness and distance.
  void weigh(std::span<const float> score, float likeness, float distance,
             std::span<float> chances) const;

  std::vector<labelling::TileClass> classes;
  Extractor extractor;
  std::string band_settings;  // those of the measurements that it learnt from, if there were any

  Spread spread;
  Scores scores;  // logarithms of the classes' odds

  // A picture is of some class if it is this like a prototype, and within reach of the centre.
  Matrix prototypes;
  float least_likeness = 0;
  float likeness_step = 1;  // more likeness by this much multiplies the odds of that by e
  float reach = 0;

  std::vector<std::uint64_t> examples;  // of each class; zeros if it learnt from words
  labelling::Confusion held_out;        // with a last row and column for none of the classes
};

}  // namespace quadrat::sorting
