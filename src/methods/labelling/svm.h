#pragma once

#include <span>
#include <utility>
#include <vector>

#include "methods/labelling/kernels.h"
#include "methods/labelling/matrix.h"
#include "quadrat/labelling/labels.h"

namespace quadrat::labelling {

// One-against-rest support vector machines with a Gaussian kernel, one for each class, over a
// shared list of support vectors (Newsam et al., Eq. 2).
struct Machines {
  // A row for each point and a column for each class; positive on the class's side.
  Matrix decide(const Matrix& points) const;

  // For each input, the mean square of the decisions' slope along it at the support vectors.
  std::vector<float> sensitivities() const;

  float gamma = 1;
  Matrix support;
  Matrix coefficients;  // a row for each class, a column for each support vector
  std::vector<float> offsets;
  Panels panels{support};
};

// Computes the kernel matrix of some points once, for every class, fold and cost.
class SvmTrainer {
 public:
  SvmTrainer(Matrix points, float gamma);

  // Points labelled kNoLabel are left out. A class with no point, or with all, gets a constant.
  Machines train(std::span<const Label> labels, std::size_t classes, float cost) const;

  // The same, and also the decisions for the points numbered `own`, from the kernel matrix at hand.
  std::pair<Machines, Matrix> train_and_decide(std::span<const Label> labels, std::size_t classes,
                                               float cost, const Rows& own) const;

 private:
  Matrix points_;
  float gamma_;
  Matrix kernel_;
};

}  // namespace quadrat::labelling
