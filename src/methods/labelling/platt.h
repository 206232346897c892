#pragma once

#include <cmath>
#include <span>

namespace quadrat::labelling {

// Turns an SVM's decision into a probability: Platt, "Probabilistic outputs for support vector
// machines and comparisons to regularized likelihood methods", 1999.
struct Sigmoid {
  float operator()(float decision) const { return 1 / (1 + std::exp(-slope * decision - offset)); }

  float slope = 3;  // the defaults put the margins at 5% and 95%
  float offset = 0;
};

// A held-out decision, and whether the point was of the machine's class.
struct Outcome {
  float decision = 0;
  bool positive = false;
};

// The likeliest sigmoid under a Gaussian prior around `prior`, so that few outcomes, or outcomes of
// one kind, still give a usable one. The slope is positive.
Sigmoid fit_sigmoid(std::span<const Outcome> outcomes, Sigmoid prior = {});

}  // namespace quadrat::labelling
