#include "methods/knn/plan.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "methods/knn/linear_algebra.h"

namespace quadrat::knn {
namespace {

constexpr double kDoubleSlack = 1e-11;    // what doubles can lose, as a share of the unit
constexpr double kRidge = 1e-12;          // times the dimensions and the trace
constexpr double kFactorSlack = 1e-3;     // for factorising a metric whose condition kRidge limits
constexpr double kLargestLength = 1e9;    // beyond it, principal coordinates tell nothing
constexpr double kSmallestUnit = 1e-125;  // below it, squared distances underflow

class Planner {
 public:
  Planner(const Space& space, const Segment& segment, const Query& query)
      : space_(space), segment_(segment), places_(segment.places), query_(query) {
    const Metric& metric = query.metric();
    double unit2 = 0;
    plain_.reserve(space.dim);
    for (std::size_t i = 0; i < space.dim; ++i) {
      plain_.push_back(
          {segment[places_.extents][i], query.point()[i] - segment[places_.origins][i]});
      unit2 += metric.weights()[i] * plain_[i].reach() * plain_[i].reach();
    }
    for (std::size_t at = 0; at < metric.rows().size(); at += space.dim) {
      unit2 += std::pow(reach_along(metric.rows().subspan(at, space.dim), plain_), 2);
    }
    unit_ = std::sqrt(unit2);
  }

  std::optional<Plan> plan() const {
    if (!(unit_ >= kSmallestUnit)) return std::nullopt;
    Plan plan;
    plan.principal = plan.plain = {.unit = unit_, .slack = kDoubleSlack};
    if (const auto weights = block_weights(); weights && !folds_rows()) {
      plan_aligned(*weights, plan);
    } else {
      plan_sheared(plan);
    }
    if (!query_.options().first_layer_only || plan.principal.steps.empty()) plan_plain(plan.plain);
    return plan;
  }

 private:
  // Whether the principal layer takes in the metric's rows, at a cost cubic in the dimensions.
  // Leaving them out still gives a lower bound.
  bool folds_rows() const {
    const std::size_t rows = query_.metric().row_count();
    return rows > 0 && (space_.dim <= 128 || 4 * rows >= space_.dim);
  }

  // The multiple of its typical weights that each block has at least, if it has little more.
  std::optional<std::vector<double>> block_weights() const {
    constexpr double kLittleMore = 1.25;
    std::vector<double> weights;
    for (const Run& block : space_.blocks) {
      double least = std::numeric_limits<double>::infinity();
      double sum = 0;
      for (std::size_t i = block.first; i < block.end(); ++i) {
        const double multiple = query_.metric().weights()[i] / space_.typical_weights[i];
        least = std::min(least, multiple);
        sum += multiple;
      }
      if (sum > kLittleMore * least * static_cast<double>(block.size)) return std::nullopt;
      weights.push_back(least);
    }
    return weights;
  }

  // Along the first principal axes, each times its factor.
  Differences principal_differences(std::span<const double> factors) const {
    std::vector<double> scaled(space_.dim);
    for (std::size_t i = 0; i < space_.dim; ++i) scaled[i] = space_.scales[i] * plain_[i].shift;
    const double extent = principal_extent(space_, segment_[places_.extents]);
    Differences differences(factors.size());
    for (std::size_t i = 0; i < factors.size(); ++i) {
      if (factors[i] == 0) continue;
      const Run& block = space_.blocks[places_.axis_blocks[i]];
      const double shift = dot(segment_[places_.axes[i]], &scaled[block.first]);
      differences[i] = Difference{extent, shift}.times(factors[i]);
    }
    return differences;
  }

  // Rotating a block keeps its distances, so principal coordinates need only their block's weight.
  void plan_aligned(std::span<const double> weights, Plan& plan) const {
    std::vector<double>& factors = plan.factors;
    std::vector<std::size_t> taken(weights.size());
    for (const std::uint32_t block : places_.axis_blocks) {
      const bool wanted = !query_.options().first_layer_only ||
                          taken[block]++ < Space::first_layer_axes(space_.blocks[block]);
      factors.push_back(wanted ? std::sqrt(weights[block]) / unit_ : 0);
    }
    const Differences differences = principal_differences(factors);
    const double longest = std::ranges::max(differences, {}, &Difference::reach).reach();
    if (!(longest <= kLargestLength)) return;
    plan.principal.slack += kDoubleSlack * longest;
    plan.principal.add_squares(segment_, places_.principal, differences,
                               segment_[places_.variances]);

    const std::size_t axes = std::min(kBoxAxes, differences.size());
    Matrix identity(axes, axes);
    for (std::size_t i = 0; i < axes; ++i) identity[i][i] = 1;
    plan.boxes = box_test(identity, differences);
    plan.boxes.diagonal = true;
  }

  // Any other metric mixes the coordinates. A ridge makes it definite, and is paid for in `excess`.
  void plan_sheared(Plan& plan) const {
    const Metric& metric = query_.metric();
    Matrix rows = folds_rows() ? Matrix(metric.rows(), space_.dim) : Matrix();
    std::vector<double> weights(space_.dim);
    double trace = 0;
    double diagonal2 = 0;
    for (std::size_t i = 0; i < space_.dim; ++i) {
      weights[i] = metric.weights()[i] / space_.typical_weights[i];
      trace += weights[i];
      for (std::size_t row = 0; row < rows.rows; ++row) {
        rows[row][i] /= space_.scales[i];
        trace += rows[row][i] * rows[row][i];
      }
      diagonal2 += std::pow(space_.scales[i] * plain_[i].reach() / unit_, 2);
    }
    const double ridge = kRidge * static_cast<double>(space_.dim) * trace;
    for (double& weight : weights) weight += ridge;

    const Matrix axes = head_axes();
    std::optional<Matrix> shear = projected_metric(axes, weights, rows);
    if (!shear) return;
    plan.factors.assign(axes.rows, (1 - kFactorSlack) / unit_);
    const Differences differences = principal_differences(plan.factors);
    for (std::size_t row = 0; row < shear->rows; ++row) {
      if (!(reach_along((*shear)[row], differences) <= kLargestLength)) return;
    }
    plan.principal.excess = ridge * diagonal2;
    plan.principal.dimensions = axes.rows;
    plan.principal.add_projections(segment_, places_.principal, differences, *shear);
    plan.boxes = box_test(*shear, differences);
    plan.shear = std::move(*shear);
  }

  Matrix head_axes() const {
    Matrix axes(std::min(kHeadAxes, places_.axes.size()), space_.dim);
    for (std::size_t i = 0; i < axes.rows; ++i) {
      const Run& block = space_.blocks[places_.axis_blocks[i]];
      std::ranges::copy(segment_[places_.axes[i]], &axes[i][block.first]);
    }
    return axes;
  }

  void plan_plain(Bound& bound) const {
    const Metric& metric = query_.metric();
    Differences differences(space_.dim);
    for (std::size_t i = 0; i < space_.dim; ++i) {
      differences[i] = plain_[i].times(std::sqrt(metric.weights()[i]) / unit_);
    }
    bound.add_squares(segment_, places_.plain, differences, {});
    bound.whole = metric.row_count() == 0;
    if (bound.whole) return;
    for (std::size_t i = 0; i < space_.dim; ++i) differences[i] = plain_[i].times(1 / unit_);
    bound.add_projections(segment_, places_.plain, differences, directions());
    bound.dimensions = space_.dim;
  }

  // The metric's rows, recombined so that the first few rule out most of this segment.
  Matrix directions() const {
    Matrix rows(query_.metric().rows(), space_.dim);
    if (rows.rows <= 2 * Operand::kDirections) return rows;
    const std::size_t count = std::min(rows.rows, std::max<std::size_t>(32, rows.rows / 4));
    Matrix samples(std::max<std::size_t>(128, 2 * count), space_.dim);
    std::minstd_rand random;
    std::vector<float> buffer;
    for (std::size_t row = 0; row < samples.rows; ++row) {
      const auto x = query_.store().fetch(places_.ids.first + random() % places_.ids.size, buffer);
      for (std::size_t i = 0; i < space_.dim; ++i) {
        samples[row][i] = (double{x[i]} - query_.point()[i]) / unit_;
      }
    }
    return telling_directions(rows, samples, count);
  }

  const Space& space_;
  const Segment& segment_;
  const ArrayPlaces& places_;
  const Query& query_;
  Differences plain_;
  double unit_ = 0;  // no vector of the segment is farther from the query
};

}  // namespace

std::optional<Plan> make_plan(const Space& space, const Segment& segment, const Query& query) {
  return Planner(space, segment, query).plan();
}

std::optional<Metric> first_layer_metric(const Space& space, const Segment& segment,
                                         const Query& query) {
  const std::optional<Plan> plan = make_plan(space, segment, query);
  if (!plan || plan->principal.steps.empty()) return std::nullopt;
  Matrix rows(plan->factors.size(), space.dim);
  const auto add_axis = [&](std::size_t row, std::size_t axis, double share) {
    const double factor = share * plan->factors[axis] * plan->principal.unit;
    std::size_t i = space.blocks[segment.places.axis_blocks[axis]].first;
    for (const float entry : segment[segment.places.axes[axis]]) {
      rows[row][i] += factor * entry * space.scales[i];
      ++i;
    }
  };
  for (std::size_t row = 0; row < rows.rows; ++row) {
    if (plan->shear.rows == 0) add_axis(row, row, 1);
    for (std::size_t axis = 0; axis < plan->shear.columns; ++axis) {
      add_axis(row, axis, plan->shear[row][axis]);
    }
  }
  return Metric::low_rank(std::vector<double>(space.dim), rows.values);
}

}  // namespace quadrat::knn
