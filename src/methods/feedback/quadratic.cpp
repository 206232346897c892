// The learners of Newsam et al., "Issues in managing image and video data", §3.2. Both
// search around the likes' centre, under the inverse of their spread scaled to a determinant of 1.

#include <algorithm>
#include <cmath>

#include "methods/feedback/learners.h"

namespace quadrat::feedback {
namespace {

// Columns whose outer products sum to the covariance of Eq. 14.
Eigen::MatrixXd deviations(const Examples& examples) {
  const Eigen::VectorXd shares = examples.relevance / examples.relevance.sum();
  return (examples.vectors.colwise() - examples.centre()) * shares.cwiseSqrt().asDiagonal();
}

}  // namespace

// Eq. 12, with a floor: the likes often agree exactly on a histogram's empty bins.
Plan learn_mars(const Examples& examples, const Space& space) {
  constexpr double kFloor = 0.1;  // of the mean variance
  Eigen::ArrayXd variances = deviations(examples).rowwise().squaredNorm();
  variances = variances.max(kFloor * variances.mean());
  return space.plan(examples.centre(), std::exp(variances.log().mean()) / variances);
}

// Eq. 13. The covariance has no inverse while likes are fewer than dimensions, so it is shrunk
// towards a multiple of the identity, as if as many other likes as dimensions had been seen.
Plan learn_mindreader(const Examples& examples, const Space& space) {
  const Eigen::MatrixXd spread = deviations(examples);
  const auto dim = static_cast<double>(space.dim());
  const auto seen = static_cast<double>(examples.likes - 1);
  const double gain = std::sqrt(seen) / spread.norm();

  // The covariance is I + Σ v v'. Its inverse R'R takes in one v at a time, with no cubic step.
  Eigen::MatrixXd rows = Eigen::MatrixXd::Identity(space.dim(), space.dim());
  double log_root = 0;  // of the covariance's determinant
  for (const auto& deviation : spread.colwise()) {
    const Eigen::VectorXd image = rows * (gain * deviation);
    const double stretch = std::sqrt(1 + image.squaredNorm());
    const Eigen::RowVectorXd along = image.transpose() * rows / (stretch * (1 + stretch));
    rows.noalias() -= image * along;
    log_root += std::log(stretch);
  }
  rows *= std::exp(log_root / dim);
  return space.plan(examples.centre(), Eigen::VectorXd::Zero(space.dim()), rows);
}

}  // namespace quadrat::feedback
