#pragma once

// What a tile is, judged by its own inputs: Newsam et al., sections 2.1 and 2.2.

#include <cstdint>
#include <vector>

#include "methods/labelling/mixture.h"
#include "methods/labelling/platt.h"
#include "methods/labelling/svm.h"
#include "quadrat/base/monitor.h"

namespace quadrat::labelling {

struct Cluster {
  Machines machines;
  std::vector<Sigmoid> sigmoids;  // one for each class
};

// A Gaussian mixture on the principal axes sends each point to one cluster's machines, which work
// in the full space. Points are expected to be centred, with a total variance near 1.
struct Classifier {
  // A row for each point, a column for each class; each row sums to 1.
  Matrix probabilities(const Matrix& points) const;

  Matrix axes;
  Mixture mixture;
  std::vector<Cluster> clusters;  // one for each term of the mixture
};

inline constexpr std::size_t kFolds = 4;

// Points to learn from. Those labelled kNoLabel are only predicted.
struct Samples {
  Rows labelled() const;

  // At most `limit` of some labelled rows, or of all. The commonest classes are thinned first.
  Rows thin(const Rows& rows, std::size_t limit) const;
  Samples thinned(std::size_t limit) const;

  Matrix points;
  std::vector<Label> labels;
  std::vector<std::uint8_t> folds;  // below kFolds
  std::size_t classes = 0;

  // Whether the labels are examples that someone picked, rather than a map of all that lies in some
  // area. Examples are clear cases, and their numbers say nothing of how common a class is.
  bool are_picked = false;
};

struct SvmSettings {
  float gamma = 0.5F;
  float cost = 4;
};

// For each cost, the negative log likelihood of the labels under cross-validation, in one cluster.
std::vector<double> held_out_losses(const Samples& samples, float gamma,
                                    std::span<const float> costs, int threads);

struct TrainedClassifier {
  Classifier classifier;
  Matrix held_out;  // each point's probabilities by machines that did not see its fold
};

// The number of clusters grows with the points, so time is linear in them. Needs a labelled point.
// From picked samples, the probabilities are those for equally common classes.
TrainedClassifier train_classifier(const Samples& samples, SvmSettings settings, int threads,
                                   const Monitor& monitor = {});

}  // namespace quadrat::labelling
