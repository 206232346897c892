// The default learner: kernel ridge regression of relevance, which is 1 at a like, and 0 at an
// unlike and far from every mark.

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <utility>

#include "methods/feedback/learners.h"

namespace quadrat::feedback {
namespace {

constexpr std::size_t kShortlist = 500;
constexpr double kWidth = 3;    // of the kernel, in mean squared distances between marks
constexpr double kRidge = 0.1;  // for a mark as strong as the strongest like

class Regression {
 public:
  explicit Regression(const Examples& examples)
      : centre_(examples.centre()), marks_(examples.vectors.colwise() - centre_) {
    const Eigen::MatrixXd products = marks_.transpose() * marks_;
    const Eigen::Index count = marks_.cols();
    norms_ = products.diagonal();
    const Eigen::MatrixXd distances =
        ((-2 * products).colwise() + norms_).rowwise() + norms_.transpose();
    spread_ = distances.sum() / static_cast<double>(count * (count - 1));

    // A weak mark is trusted less, and a weak like also promises less.
    const Eigen::ArrayXd relevance = examples.relevance;
    Eigen::MatrixXd kernel = closeness(distances.array()).square();
    kernel.diagonal().array() += kRidge / relevance.abs().max(1e-9).min(10);
    const Eigen::VectorXd targets = (relevance > 0).cast<double>() * (1 + relevance) / 2;
    coefficients_ = kernel.llt().solve(targets);
  }

  double predict(const Eigen::VectorXd& vector) const {
    const Eigen::VectorXd offset = vector - centre_;
    const Eigen::ArrayXd distances =
        (norms_ - 2 * marks_.transpose() * offset).array() + offset.squaredNorm();
    return coefficients_.dot(closeness(distances).square().matrix());
  }

  // One mean-shift step up the prediction from the likes' centre. Near there, the prediction falls
  // with the distance from this point, so its neighbours are the items worth scoring.
  Eigen::VectorXd summit() const {
    const Eigen::VectorXd pulls = coefficients_.array() * closeness(norms_.array()).cube();
    const Eigen::VectorXd direction = marks_ * pulls;
    // Among unlikes the pulls nearly cancel, and the step would leave the marks far behind.
    const double divisor = std::max({pulls.sum(), direction.norm() / std::sqrt(spread_), 1e-12});
    return centre_ + direction / divisor;
  }

 private:
  // Its square is the rational quadratic kernel. Unlike a Gaussian's, its tail still ranks by
  // distance far from the marks, where most items lie while there are only two or three.
  template <class Array>
  auto closeness(const Array& squared_distances) const -> Array::PlainObject {
    return (1 + squared_distances / (kWidth * spread_)).inverse();
  }

  Eigen::VectorXd centre_;
  Eigen::MatrixXd marks_;  // less the centre
  Eigen::VectorXd norms_;
  double spread_ = 0;
  Eigen::VectorXd coefficients_;
};

}  // namespace

Plan learn_by_regression(const Examples& examples, const Space& space) {
  Regression regression(examples);
  Plan plan = space.plan(regression.summit(), Eigen::VectorXd::Ones(space.dim()));
  plan.shortlist = kShortlist;
  plan.score = [space, regression = std::move(regression)](std::span<const float> vector) {
    return regression.predict(space.enter(vector));
  };
  return plan;
}

}  // namespace quadrat::feedback
