#include "methods/knn/kernels.h"

#include "methods/knn/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/knn/kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

#include "methods/knn/code_kernels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::knn::HWY_NAMESPACE {
namespace {

using Doubles = hn::CappedTag<double, 4>;

HWY_INLINE hn::Vec<Doubles> load(const double* values) { return hn::LoadU(Doubles(), values); }

HWY_INLINE hn::Vec<Doubles> load(const float* values) {
  return hn::PromoteTo(Doubles(), hn::LoadU(hn::Rebind<float, Doubles>(), values));
}

// Sums term(load, i) for each i, where load(pointer) reads as many values as the sum takes at once.
// Keeps sixteen partial sums, however many of them a vector holds.
template <class Term>
HWY_INLINE double ordered_sum(std::size_t size, const Term& term) {
  constexpr std::size_t kStep = hn::MaxLanes(Doubles());
  constexpr std::size_t kQuad = 4 / kStep;
  const auto many = [](const auto* values) HWY_ATTR { return load(values); };
  const auto one = [](const auto* value) { return double{*value}; };
  hn::Vec<Doubles> sums[4 * kQuad];
  for (auto& sum : sums) sum = hn::Zero(Doubles());
  std::size_t i = 0;
  while (i + 16 <= size) {
    for (std::size_t v = 0; v < 4 * kQuad; ++v, i += kStep) sums[v] += term(many, i);
  }
  while (i + 4 <= size) {
    for (std::size_t v = 0; v < kQuad; ++v, i += kStep) sums[v] += term(many, i);
  }
  double quad[4];
  for (std::size_t v = 0; v < kQuad; ++v) {
    hn::StoreU((sums[v] + sums[kQuad + v]) + (sums[2 * kQuad + v] + sums[3 * kQuad + v]), Doubles(),
               quad + v * kStep);
  }
  double sum = (quad[0] + quad[1]) + (quad[2] + quad[3]);
  for (; i < size; ++i) sum += term(one, i);
  return sum;
}

template <class T>
HWY_INLINE double ordered_dot(const T* a, const double* b, std::size_t size) {
  return ordered_sum(size, [&](auto at, std::size_t i) HWY_ATTR { return at(a + i) * at(b + i); });
}

double dot(std::span<const float> a, const double* b) { return ordered_dot(a.data(), b, a.size()); }

double quadratic_form(std::span<const double> weights, std::span<const double> rows, const float* x,
                      const float* y) {
  const std::size_t dim = weights.size();
  double sum = ordered_sum(dim, [&](auto at, std::size_t i) HWY_ATTR {
    const auto difference = at(x + i) - at(y + i);
    return at(&weights[i]) * (difference * difference);
  });
  if (rows.empty()) return sum;

  thread_local std::vector<double> scratch;
  scratch.resize(dim);
  double* HWY_RESTRICT differences = scratch.data();
  for (std::size_t i = 0; i < dim; ++i) differences[i] = double{x[i]} - y[i];
  for (std::size_t at = 0; at < rows.size(); at += dim) {
    const double along = ordered_dot(&rows[at], differences, dim);
    sum += along * along;
  }
  return sum;
}

// Interval arithmetic: the rotated rectangle of Newsam et al., section 3.3.
BoxDistances measure_boxes(const BoxTest& test, const Node& node) {
  const Floats d;
  BoxDistances distances;
  for (std::size_t child = 0; child < kFanout; child += kLanes) {
    hn::Vec<Floats> offsets[kBoxAxes];
    hn::Vec<Floats> spreads[kBoxAxes];
    auto nearest = hn::Zero(d);
    auto centre = hn::Zero(d);
    for (std::size_t row = 0; row < test.axes; ++row) {
      const auto gain = hn::Set(d, test.gains[row]);
      offsets[row] =
          hn::MulSub(gain, hn::LoadU(d, &node.centres[row][child]), hn::Set(d, test.shifts[row]));
      spreads[row] = gain * hn::LoadU(d, &node.halves[row][child]);
      auto along = hn::Zero(d);
      auto width = hn::Set(d, test.slacks[row]);
      for (std::size_t axis = test.diagonal ? row : 0; axis <= row; ++axis) {
        const auto entry = hn::Set(d, test.matrix[row][axis]);
        along = hn::MulAdd(entry, offsets[axis], along);
        width = hn::MulAdd(hn::Abs(entry), spreads[axis], width);
      }
      const auto gap = hn::Max(hn::Abs(along) - width, hn::Zero(d));
      nearest = hn::MulAdd(gap, gap, nearest);
      centre = hn::MulAdd(along, along, centre);
    }
    hn::StoreU(nearest, d, &distances.nearest[child]);
    hn::StoreU(centre, d, &distances.centre[child]);
  }
  return distances;
}

std::size_t run_step(const Step& step, float radius, std::vector<LeafState*>& leaves) {
  return step.operands.front().stripe->bits == 8 ? run_step_with<8>(step, radius, leaves)
                                                 : run_step_with<kAnyBits>(step, radius, leaves);
}

}  // namespace
}  // namespace quadrat::knn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::knn {

HWY_EXPORT(dot);
HWY_EXPORT(quadratic_form);
HWY_EXPORT(run_step);
HWY_EXPORT(measure_boxes);

double dot(std::span<const float> a, const double* b) { return HWY_DYNAMIC_DISPATCH(dot)(a, b); }

double quadratic_form(std::span<const double> weights, std::span<const double> rows, const float* x,
                      const float* y) {
  return HWY_DYNAMIC_DISPATCH(quadratic_form)(weights, rows, x, y);
}

std::size_t run_step(const Step& step, float radius, std::vector<LeafState*>& leaves) {
  return HWY_DYNAMIC_DISPATCH(run_step)(step, radius, leaves);
}

BoxDistances measure_boxes(const BoxTest& test, const Node& node) {
  return HWY_DYNAMIC_DISPATCH(measure_boxes)(test, node);
}

}  // namespace quadrat::knn
#endif
