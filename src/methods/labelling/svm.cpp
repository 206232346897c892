#include "methods/labelling/svm.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace quadrat::labelling {
namespace {

constexpr float kBlocked = std::numeric_limits<float>::infinity();
constexpr float kTolerance = 0.02F;  // of the margin, which is 1
constexpr std::size_t kMostStepsPerPoint = 100;

// Sequential minimal optimisation with second-order choice of pairs: Fan, Chen and Lin, "Working
// set selection using second order information for training support vector machines", JMLR 6, 2005.
// Coefficients carry their point's sign, so they sum to zero and each has its own interval.
class Solver {
 public:
  Solver(const Matrix& kernel, std::span<const Label> labels, Label positive, float cost)
      : kernel_(kernel),
        cost_(cost),
        lowest_(kernel.rows),
        gradient_(kernel.columns),
        no_raising_(kernel.columns, kBlocked),
        no_lowering_(kernel.columns, kBlocked) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (labels[i] == kNoLabel) continue;
      gradient_[i] = labels[i] == positive ? 1 : -1;
      lowest_[i] = labels[i] == positive ? 0 : -cost;
      (labels[i] == positive ? no_raising_ : no_lowering_)[i] = 0;
    }
  }

  // Fills the coefficients, which start as zeros, and returns the offset.
  float solve(std::span<float> coefficients) {
    Choice up = advance(0, 0, 0);
    for (std::size_t steps = 0;; ++steps) {
      const std::size_t i = up.index;
      const auto [j, gap] = choose_partner(gradient_, up.value, row(i), no_lowering_.data());
      if (gap < kTolerance || steps == kMostStepsPerPoint * kernel_.rows) return offset();
      const float curvature = 2 * (1 + kLeastCurvature - row(i)[j]);
      const float step =
          std::min({(up.value - gradient_[j]) / curvature, lowest_[i] + cost_ - coefficients[i],
                    coefficients[j] - lowest_[j]});
      move(i, coefficients[i], step);
      move(j, coefficients[j], -step);
      up = advance(step, i, j);
    }
  }

 private:
  const float* row(std::size_t i) const { return kernel_[i].data(); }

  Choice advance(float step, std::size_t raised, std::size_t lowered) {
    return advance_gradient(gradient_, step, row(raised), row(lowered), no_raising_.data());
  }

  void move(std::size_t i, float& coefficient, float step) {
    const float slack = cost_ * 1e-6F;  // rounding must not leave a coefficient just off its bound
    coefficient += step;
    const bool at_bottom = coefficient <= lowest_[i] + slack;
    const bool at_top = coefficient >= lowest_[i] + cost_ - slack;
    if (at_bottom) coefficient = lowest_[i];
    if (at_top) coefficient = lowest_[i] + cost_;
    no_lowering_[i] = at_bottom ? kBlocked : 0;
    no_raising_[i] = at_top ? kBlocked : 0;
  }

  // At the optimum it parts the gradients that may rise from those that may fall.
  float offset() const {
    float below = -kBlocked;
    float above = kBlocked;
    for (std::size_t i = 0; i < kernel_.rows; ++i) {
      below = std::max(below, gradient_[i] - no_raising_[i]);
      above = std::min(above, gradient_[i] + no_lowering_[i]);
    }
    return (below + above) / 2;
  }

  const Matrix& kernel_;
  float cost_;
  std::vector<float> lowest_;  // the interval is [lowest, lowest + cost]
  std::vector<float> gradient_;
  std::vector<float> no_raising_;
  std::vector<float> no_lowering_;
};

}  // namespace

Matrix Machines::decide(const Matrix& points) const {
  constexpr std::size_t kBatch = 64;  // kernel rows that stay in the cache
  Matrix decisions(points.rows, offsets.size());
  for (std::size_t first = 0; first < points.rows; first += kBatch) {
    const Matrix batch = points.slice(first, kBatch);
    const Matrix kernel = rbf_kernel(batch, panels, gamma);
    for (std::size_t i = 0; i < batch.rows; ++i) {
      for (std::size_t c = 0; c < offsets.size(); ++c) {
        decisions[first + i][c] = dot(coefficients[c], kernel[i]) + offsets[c];
      }
    }
  }
  return decisions;
}

std::vector<float> Machines::sensitivities() const {
  const Matrix kernel = rbf_kernel(support, panels, gamma);
  std::vector<float> sums(support.columns);
  for (std::size_t c = 0; c < offsets.size(); ++c) {
    Rows used = spread(support.rows, support.rows);
    std::erase_if(used, [&](std::size_t i) { return coefficients[c][i] == 0; });
    Matrix by_input(support.columns, used.size());
    for (std::size_t j = 0; j < used.size(); ++j) {
      for (std::size_t k = 0; k < support.columns; ++k) by_input[k][j] = support[used[j]][k];
    }
    // The slope at point i is the sum over j of pull j * (point j - point i).
    std::vector<float> pulls(used.size());
    for (std::size_t i = 0; i < support.rows; ++i) {
      float total = 0;
      for (std::size_t j = 0; j < used.size(); ++j) {
        total += pulls[j] = 2 * gamma * coefficients[c][used[j]] * kernel[i][used[j]];
      }
      for (std::size_t k = 0; k < sums.size(); ++k) {
        const float slope = dot(pulls, by_input[k]) - total * support[i][k];
        sums[k] += slope * slope / support.rows;
      }
    }
  }
  return sums;
}

SvmTrainer::SvmTrainer(Matrix points, float gamma)
    : points_(std::move(points)),
      gamma_(gamma),
      kernel_(rbf_kernel(points_, Panels(points_), gamma)) {}

Machines SvmTrainer::train(std::span<const Label> labels, std::size_t classes, float cost) const {
  return train_and_decide(labels, classes, cost, {}).first;
}

std::pair<Machines, Matrix> SvmTrainer::train_and_decide(std::span<const Label> labels,
                                                         std::size_t classes, float cost,
                                                         const Rows& own) const {
  Matrix coefficients(classes, points_.rows);
  std::vector<float> offsets(classes, -1);
  const auto used = std::ssize(labels) - std::ranges::count(labels, kNoLabel);
  for (std::size_t c = 0; c < classes; ++c) {
    const auto label = static_cast<Label>(c);
    const auto positives = std::ranges::count(labels, label);
    if (positives == 0) continue;
    offsets[c] =
        positives == used ? 1 : Solver(kernel_, labels, label, cost).solve(coefficients[c]);
  }
  Matrix decisions(own.size(), classes);
  for (std::size_t i = 0; i < own.size(); ++i) {
    for (std::size_t c = 0; c < classes; ++c) {
      decisions[i][c] = dot(coefficients[c], kernel_[own[i]]) + offsets[c];
    }
  }

  Rows support;
  for (std::size_t i = 0; i < points_.rows; ++i) {
    bool needed = false;
    for (std::size_t c = 0; c < classes; ++c) needed |= coefficients[c][i] != 0;
    if (needed) support.push_back(i);
  }
  Matrix kept(classes, support.size());
  for (std::size_t c = 0; c < classes; ++c) {
    for (std::size_t i = 0; i < support.size(); ++i) kept[c][i] = coefficients[c][support[i]];
  }
  return {Machines{gamma_, points_.select(support), std::move(kept), std::move(offsets)},
          std::move(decisions)};
}

}  // namespace quadrat::labelling
