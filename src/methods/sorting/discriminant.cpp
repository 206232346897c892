#include "methods/sorting/discriminant.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace quadrat::sorting {
namespace {

// The scatter starts as if from 300 rows, each 0.5 (squared) from its mean in a random direction.
constexpr float kPriorScatter = 150;

// Of the unlabelled rows that resemble a class, the clearest join it: first some, then most.
constexpr float kShares[] = {0.4F, 0.8F};

// To resemble it, a row may fall short of the labelled rows' likeness by this many deviations.
constexpr float kShortfall = 0.7F;

Matrix sums_of(const Matrix& directions, const std::vector<Rows>& members) {
  Matrix sums(members.size(), directions.columns);
  for (std::size_t c = 0; c < members.size(); ++c) {
    for (const std::size_t i : members[c]) add(directions[i], 1, sums[c]);
  }
  return sums;
}

// Scales them so that, over these rows, a row's scores have a deviation of 1.
Scores standardised(Scores scores, const Matrix& directions) {
  const Matrix values = scores.of(directions);
  double variance = 0;
  for (std::size_t i = 0; i < values.rows; ++i) {
    variance += std::pow(Moments::of(values[i]).deviation, 2) / values.rows;
  }
  if (variance > 0) scores.sharpen(static_cast<float>(1 / std::sqrt(variance)));
  return scores;
}

Scores scores_for(const Matrix& directions, const std::vector<Rows>& members) {
  Matrix means = sums_of(directions, members);
  Matrix residuals(0, directions.columns);
  for (std::size_t c = 0; c < members.size(); ++c) {
    scale(means[c], 1.0F / members[c].size());
    for (const std::size_t i : members[c]) {
      residuals.append(directions[i]);
      add(means[c], -1, residuals[residuals.rows - 1]);
    }
  }
  const Matrix by_axis = transposed(residuals);
  Matrix scatter = dot_products(by_axis, by_axis);

  // Eigen reads these by columns, so it solves for a column for each class.
  const auto dim = static_cast<Eigen::Index>(directions.columns);
  Eigen::Map<Eigen::MatrixXf> covariance(scatter.values.data(), dim, dim);
  covariance.diagonal().array() += kPriorScatter / dim;
  Scores scores{means};
  Eigen::Map<Eigen::MatrixXf> weights(scores.weights.values.data(), dim, std::ssize(members));
  covariance.llt().solveInPlace(weights);
  for (std::size_t c = 0; c < members.size(); ++c) {
    scores.offsets.push_back(-dot(means[c], scores.weights[c]) / 2);
  }
  return standardised(std::move(scores), directions);
}

// The likeness of each labelled row to the others of its class.
std::vector<float> likenesses_within(const Matrix& directions, const std::vector<Rows>& members) {
  const Matrix sums = sums_of(directions, members);
  std::vector<float> likenesses;
  for (std::size_t c = 0; c < members.size(); ++c) {
    if (members[c].size() == 1) continue;
    for (const std::size_t i : members[c]) {
      std::vector<float> others(sums[c].begin(), sums[c].end());
      add(directions[i], -1, others);
      normalise(others);
      likenesses.push_back(dot(directions[i], others));
    }
  }
  return likenesses;
}

// For each class, the unlabelled rows that score best there and resemble it, the clearest first.
std::vector<Rows> candidates(Matrix scores, const Matrix& likeness, float least,
                             const Rows& unlabelled) {
  std::vector<Rows> by_class(scores.columns);
  std::vector<float> margins(scores.rows);
  for (const std::size_t i : unlabelled) {
    const std::size_t best = greatest(scores[i]);
    if (likeness[i][best] < least) continue;
    std::ranges::partial_sort(scores[i], scores[i].begin() + 2, std::greater());
    margins[i] = scores[i][0] - scores[i][1];
    by_class[best].push_back(i);
  }
  for (Rows& rows : by_class) {
    std::ranges::stable_sort(rows, std::greater(), [&](std::size_t i) { return margins[i]; });
  }
  return by_class;
}

}  // namespace

Discriminant Discriminant::fit(const Matrix& directions, std::span<const Label> labels,
                               std::size_t classes) {
  std::vector<Rows> members(classes);
  Rows unlabelled;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    (labels[i] == kNoLabel ? unlabelled : members[labels[i]]).push_back(i);
  }
  Discriminant fitted{scores_for(directions, members), normalised(sums_of(directions, members))};
  const std::vector<float> within = likenesses_within(directions, members);
  if (within.empty() || 2 * unlabelled.size() < labels.size()) return fitted;

  const auto [mean, deviation] = Moments::of(within);
  const Matrix likeness = dot_products(directions, fitted.prototypes);
  for (const float share : kShares) {
    std::vector<Rows> grown = candidates(fitted.scores.of(directions), likeness,
                                         mean - kShortfall * deviation, unlabelled);
    for (std::size_t c = 0; c < classes; ++c) {
      grown[c].resize(static_cast<std::size_t>(share * grown[c].size()));
      grown[c].insert(grown[c].end(), members[c].begin(), members[c].end());
    }
    fitted.scores = scores_for(directions, grown);
  }
  return fitted;
}

Moments Moments::of(std::span<const float> values) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  double squares = 0;
  for (const float value : values) squares += (value - mean) * (value - mean);
  return {static_cast<float>(mean),
          static_cast<float>(std::sqrt(squares / std::max<std::size_t>(values.size() - 1, 1)))};
}

}  // namespace quadrat::sorting
