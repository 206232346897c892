#include "quadrat/knn/kernels.h"

// Keeps AVX-512 with VNNI, AVX2, NEON and each platform's baseline. Vectors must have a fixed size.
#define HWY_DISABLED_TARGETS                                                                    \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE | \
   HWY_NEON_BF16 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "quadrat/knn/kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

#include "quadrat/knn/code_kernels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::knn::HWY_NAMESPACE {
namespace {

using Doubles = hn::CappedTag<double, 4>;

HWY_INLINE hn::Vec<Doubles> load(const double* values) { return hn::LoadU(Doubles(), values); }

HWY_INLINE hn::Vec<Doubles> load(const float* values) {
  return hn::PromoteTo(Doubles(), hn::LoadU(hn::Rebind<float, Doubles>(), values));
}

// Keeps sixteen partial sums, however many of them a vector holds.
template <class T>
HWY_INLINE double ordered_dot(const T* a, const double* b, std::size_t size) {
  constexpr std::size_t kStep = hn::MaxLanes(Doubles());
  constexpr std::size_t kQuad = 4 / kStep;
  hn::Vec<Doubles> sums[4 * kQuad];
  for (auto& sum : sums) sum = hn::Zero(Doubles());
  std::size_t i = 0;
  while (i + 16 <= size) {
    for (std::size_t v = 0; v < 4 * kQuad; ++v, i += kStep) sums[v] += load(a + i) * load(b + i);
  }
  while (i + 4 <= size) {
    for (std::size_t v = 0; v < kQuad; ++v, i += kStep) sums[v] += load(a + i) * load(b + i);
  }
  double quad[4];
  for (std::size_t v = 0; v < kQuad; ++v) {
    hn::StoreU((sums[v] + sums[kQuad + v]) + (sums[2 * kQuad + v] + sums[3 * kQuad + v]), Doubles(),
               quad + v * kStep);
  }
  double sum = (quad[0] + quad[1]) + (quad[2] + quad[3]);
  for (; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

double dot(std::span<const float> a, const double* b) { return ordered_dot(a.data(), b, a.size()); }

// `scratch` holds twice the dimensions.
double quadratic_form(std::span<const double> weights, std::span<const double> rows, const float* x,
                      const float* y, double* HWY_RESTRICT scratch) {
  const std::size_t dim = weights.size();
  for (std::size_t i = 0; i < dim; ++i) {
    scratch[i] = double{x[i]} - y[i];
    scratch[dim + i] = scratch[i] * scratch[i];
  }
  double sum = ordered_dot(weights.data(), scratch + dim, dim);
  for (std::size_t at = 0; at < rows.size(); at += dim) {
    const double along = ordered_dot(&rows[at], scratch, dim);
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
  thread_local std::vector<double> scratch;
  scratch.resize(2 * weights.size());
  return HWY_DYNAMIC_DISPATCH(quadratic_form)(weights, rows, x, y, scratch.data());
}

std::size_t run_step(const Step& step, float radius, std::vector<LeafState*>& leaves) {
  return HWY_DYNAMIC_DISPATCH(run_step)(step, radius, leaves);
}

BoxDistances measure_boxes(const BoxTest& test, const Node& node) {
  return HWY_DYNAMIC_DISPATCH(measure_boxes)(test, node);
}

}  // namespace quadrat::knn
#endif
