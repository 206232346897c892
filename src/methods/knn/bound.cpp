#include "methods/knn/bound.h"

#include <algorithm>
#include <map>

namespace quadrat::knn {
namespace {

constexpr double kFloatSlack = 1e-6;  // more than rounding can lose of a coordinate, as a share

constexpr double kNoLimit = 1e18;  // its square is still a float
constexpr std::size_t kDirections = Operand::kDirections;

// What floats can lose of a projection that is summed over so many stripes.
float projection_slack(double reach, std::size_t stripes) {
  return static_cast<float>(2e-7 * static_cast<double>(32 + stripes) * reach);
}

Operand operand_of(const Segment& segment, const Stripe& stripe) {
  return {.stripe = &stripe, .records = segment.data.get() + stripe.offset};
}

Operand projecting(const Segment& segment, const Stripe& stripe, const Differences& differences,
                   const Matrix& rows, Run chosen) {
  Operand operand = operand_of(segment, stripe);
  for (std::size_t i = 0; i < stripe.axes.size; ++i) {
    const std::size_t axis = stripe.axes.first + i;
    const Difference normalized = differences[axis].normalized();
    operand.gains[i] = static_cast<float>(normalized.gain);
    operand.shifts[i] = static_cast<float>(normalized.shift);
    for (std::size_t row = 0; row < chosen.size; ++row) {
      const double entry = rows[chosen.first + row][axis] * differences[axis].reach();
      operand.directions[row][i] = static_cast<float>(entry);
      if (entry != 0) operand.axes = i + 1;
    }
  }
  return operand;
}

}  // namespace

double reach_along(std::span<const double> direction, const Differences& differences) {
  double sum = 0;
  for (std::size_t i = 0; i < direction.size(); ++i) {
    sum += std::abs(direction[i]) * differences[i].reach();
  }
  return sum;
}

void Bound::add_squares(const Segment& segment, std::span<const Stripe> stripes,
                        const Differences& differences, std::span<const float> variances) {
  std::multimap<double, Step, std::greater<>> by_promise;
  double query_length2 = 0;
  for (const Stripe& stripe : stripes) {
    Operand operand = operand_of(segment, stripe);
    double promise = 0;
    for (std::size_t i = 0; i < stripe.axes.size; ++i) {
      const std::size_t axis = stripe.axes.first + i;
      const auto [gain, shift] = differences[axis];
      if (differences[axis].reach() == 0) continue;
      operand.axes = i + 1;
      operand.gains[i] = static_cast<float>(gain);
      operand.shifts[i] = static_cast<float>(shift);
      promise += gain * gain * (variances.empty() ? 1 : variances[axis]);
      query_length2 += shift * shift;
      ++dimensions;
    }
    if (operand.axes > 0) by_promise.emplace(promise / operand.axes, Step{{operand}});
  }
  for (auto& [promise, step] : by_promise) steps.push_back(std::move(step));
  slack += kFloatSlack * std::sqrt(query_length2);
}

void Bound::add_projections(const Segment& segment, std::span<const Stripe> stripes,
                            const Differences& differences, const Matrix& rows) {
  for (std::size_t first = 0; first < rows.rows; first += kDirections) {
    const Run chosen{first, std::min(kDirections, rows.rows - first)};
    Step step{.projects = true};
    for (const Stripe& stripe : stripes) {
      if (stripe.axes.first >= rows.columns) break;
      const Operand operand = projecting(segment, stripe, differences, rows, chosen);
      if (operand.axes > 0) step.operands.push_back(operand);
    }
    for (std::size_t i = 0; i < chosen.size; ++i) {
      step.slacks[i] =
          projection_slack(reach_along(rows[first + i], differences), step.operands.size());
    }
    if (!step.operands.empty()) steps.push_back(std::move(step));
  }
}

float Bound::limit(double radius2) const {
  const double length = std::sqrt(radius2 / unit / unit + excess) * (1 + kRelativeSlack) + slack;
  return static_cast<float>(std::min(length, kNoLimit));
}

BoxTest box_test(const Matrix& triangle, const Differences& differences) {
  BoxTest test{.axes = std::min(kBoxAxes, triangle.rows)};
  for (std::size_t row = 0; row < test.axes; ++row) {
    const Difference normalized = differences[row].normalized();
    test.gains[row] = static_cast<float>(normalized.gain);
    test.shifts[row] = static_cast<float>(normalized.shift);
    test.slacks[row] = projection_slack(reach_along(triangle[row], differences), 1);
    for (std::size_t i = 0; i <= row; ++i) {
      test.matrix[row][i] = static_cast<float>(triangle[row][i] * differences[i].reach());
    }
  }
  return test;
}

}  // namespace quadrat::knn
