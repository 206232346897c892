// The learners of Newsam et al., "Issues in managing image and video data", §3.2. Both
// search around the likes' centre, under the inverse of their spread scaled to a determinant of 1.

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "quadrat/feedback/learners.h"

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
  Eigen::MatrixXd covariance = seen / (spread.squaredNorm()) * spread * spread.transpose();
  covariance.diagonal().array() += 1;

  // With covariance = L L', the inverse is R'R for R = L⁻¹.
  const Eigen::LLT<Eigen::MatrixXd> factor(covariance);
  Eigen::MatrixXd rows = Eigen::MatrixXd::Identity(space.dim(), space.dim());
  factor.matrixL().solveInPlace(rows);
  rows *= std::exp(factor.matrixLLT().diagonal().array().log().sum() / dim);
  return space.plan(examples.centre(), Eigen::VectorXd::Zero(space.dim()), rows);
}

}  // namespace quadrat::feedback
