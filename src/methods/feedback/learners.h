#pragma once

#include <Eigen/Core>

#include "methods/feedback/feedback.h"

namespace quadrat::feedback {

// The dimensions that the user gave a weight, stretched so that the user's metric is Euclidean.
// Learners work here, and so keep to those weights without knowing of them.
class Space {
 public:
  explicit Space(std::span<const float> weights);

  Eigen::Index dim() const { return scales_.size(); }
  Eigen::VectorXd enter(std::span<const float> vector) const;

  // The search for `point` under diag(weights) + rows' rows, in the caller's dimensions.
  Plan plan(const Eigen::VectorXd& point, const Eigen::VectorXd& weights,
            const Eigen::MatrixXd& rows = {}) const;

 private:
  std::size_t outer_dim_;
  std::vector<std::size_t> used_;
  Eigen::VectorXd scales_;
};

// At least one like. Likes come first, and the strongest has a relevance of 1.
struct Examples {
  Eigen::MatrixXd vectors;  // one to a column, in a Space
  Eigen::VectorXd relevance;
  Eigen::Index likes = 0;

  // The mean of the likes, weighted by relevance.
  Eigen::VectorXd centre() const {
    return vectors.leftCols(likes) * relevance.head(likes) / relevance.head(likes).sum();
  }
};

Plan learn_by_regression(const Examples& examples, const Space& space);
Plan learn_mars(const Examples& examples, const Space& space);
Plan learn_mindreader(const Examples& examples, const Space& space);

}  // namespace quadrat::feedback
