#include "methods/feedback/feedback.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "methods/feedback/learners.h"
#include "quadrat/base/error.h"

namespace quadrat::feedback {
namespace {

// Of each sign. Learning is cubic in the number of marks, and a long video brings thousands.
constexpr std::size_t kMostMarks = 500;

void check(std::span<const Mark> marks, std::size_t dim) {
  for (const Mark& mark : marks) {
    if (mark.vector.size() != dim) {
      throw UsageError("a marked vector has {} values, not {}", mark.vector.size(), dim);
    }
    if (!std::isfinite(mark.relevance)) throw UsageError("a relevance is {}", mark.relevance);
  }
}

// As shares of the strongest like, within limits that keep every sum and ratio a number.
std::vector<Mark> relative(std::span<const Mark> marks) {
  constexpr double kWidest = 1e12;
  double strongest = 0;
  for (const Mark& mark : marks) strongest = std::max(strongest, mark.relevance);
  if (strongest == 0) throw UsageError("give at least one example of what to look for");
  std::vector<Mark> shares;
  for (const auto& [vector, relevance] : marks) {
    if (relevance == 0) continue;
    const double share = std::clamp(std::abs(relevance) / strongest, 1 / kWidest, kWidest);
    shares.push_back({vector, std::copysign(share, relevance)});
  }
  return shares;
}

// Too many are thinned so that each of the rest stands for an equal share of their relevance.
std::vector<Mark> with_sign(std::span<const Mark> marks, double sign) {
  std::vector<Mark> found;
  std::ranges::copy_if(marks, std::back_inserter(found),
                       [&](const Mark& mark) { return mark.relevance * sign > 0; });
  if (found.size() <= kMostMarks) return found;

  double share = 0;
  for (const Mark& mark : found) share += mark.relevance / kMostMarks;
  std::vector<Mark> kept;
  double owed = 0.5;  // in shares
  for (const Mark& mark : found) {
    const double shares = std::floor(owed += mark.relevance / share);
    if (shares > 0) kept.push_back({mark.vector, shares * share});
    owed -= shares;
  }
  return kept;
}

Examples examples_of(std::vector<Mark> marks, const std::vector<Mark>& unlikes,
                     const Space& space) {
  const double strongest = std::ranges::max(marks, {}, &Mark::relevance).relevance;
  Examples examples{.likes = std::ssize(marks)};
  marks.insert(marks.end(), unlikes.begin(), unlikes.end());
  examples.vectors.resize(space.dim(), std::ssize(marks));
  examples.relevance.resize(std::ssize(marks));
  for (Eigen::Index i = 0; i < std::ssize(marks); ++i) {
    examples.vectors.col(i) = space.enter(marks[i].vector);
    examples.relevance[i] = marks[i].relevance / strongest;
  }
  return examples;
}

}  // namespace

Space::Space(std::span<const float> weights) : outer_dim_(weights.size()) {
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0) used_.push_back(i);
  }
  scales_.resize(std::ssize(used_));
  for (Eigen::Index i = 0; i < dim(); ++i) scales_[i] = std::sqrt(double{weights[used_[i]]});
}

Eigen::VectorXd Space::enter(std::span<const float> vector) const {
  Eigen::VectorXd inside(dim());
  for (Eigen::Index i = 0; i < dim(); ++i) inside[i] = vector[used_[i]] * scales_[i];
  return inside;
}

Plan Space::plan(const Eigen::VectorXd& point, const Eigen::VectorXd& weights,
                 const Eigen::MatrixXd& rows) const {
  std::vector<float> outer_point(outer_dim_);
  std::vector<double> outer_weights(outer_dim_);
  std::vector<double> outer_rows(rows.rows() * outer_dim_);
  for (Eigen::Index i = 0; i < dim(); ++i) {
    outer_point[used_[i]] = static_cast<float>(point[i] / scales_[i]);
    outer_weights[used_[i]] = weights[i] * scales_[i] * scales_[i];
    for (Eigen::Index row = 0; row < rows.rows(); ++row) {
      outer_rows[row * outer_dim_ + used_[i]] = rows(row, i) * scales_[i];
    }
  }
  return {std::move(outer_point), knn::Metric::low_rank(outer_weights, outer_rows)};
}

Plan learn(Learner learner, std::span<const Mark> marks, std::span<const float> weights) {
  check(marks, weights.size());
  const std::vector<Mark> shares = relative(marks);
  const std::vector<Mark> likes = with_sign(shares, 1);
  const auto unlikes = learner == Learner::automatic ? with_sign(shares, -1) : std::vector<Mark>();

  const Space space(weights);
  const Examples examples = examples_of(likes, unlikes, space);
  if ((examples.vectors.colwise() - examples.vectors.col(0)).isZero(0)) {
    return {{likes[0].vector.begin(), likes[0].vector.end()}, knn::Metric::diagonal(weights)};
  }
  if (learner == Learner::mars) return learn_mars(examples, space);
  if (learner == Learner::mindreader) return learn_mindreader(examples, space);
  return learn_by_regression(examples, space);
}

}  // namespace quadrat::feedback
