#include "methods/features/statistics.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/features/statistics.cpp"
#include <hwy/foreach_target.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::features::HWY_NAMESPACE {
namespace {

float total_weight(const Plane& plane, const Plane& weights) {
  if (weights.empty()) return static_cast<float>(plane.area());
  return std::max(total([](Vector weight) HWY_ATTR { return weight; }, weights), 1e-12F);
}

template <class Function>
float mean_of(const Function& function, const Plane& plane, const Plane& weights) {
  const auto weighted = [&](Vector value, Vector weight)
                            HWY_ATTR { return weight * function(value); };
  return (weights.empty() ? total(function, plane) : total(weighted, plane, weights)) /
         total_weight(plane, weights);
}

Moments moments_of(const Plane& plane, const Plane& weights) {
  const float mean = mean_of([](Vector value) HWY_ATTR { return value; }, plane, weights);
  const auto square = [&](Vector value)
                          HWY_ATTR { return (value - all(mean)) * (value - all(mean)); };
  return {mean, std::sqrt(mean_of(square, plane, weights))};
}

Plane standardise(const Plane& plane, const Plane& weights, float noise) {
  const Moments spread = moments_of(plane, weights);
  const float variance = spread.deviation * spread.deviation + noise * noise;
  const Vector mean = all(spread.mean);
  const Vector scale = all(1 / std::sqrt(variance * total_weight(plane, weights)));
  const auto standard = [&](Vector value) HWY_ATTR { return (value - mean) * scale; };
  if (weights.empty()) return mapped(standard, plane);
  return mapped([&](Vector value, Vector weight)
                    HWY_ATTR { return standard(value) * hn::Sqrt(weight); },
                plane, weights);
}

float dot_product(const Plane& a, const Plane& b) {
  return total([](Vector x, Vector y) HWY_ATTR { return x * y; }, a, b);
}

}  // namespace
}  // namespace quadrat::features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::features {
namespace {

HWY_EXPORT(moments_of);
HWY_EXPORT(standardise);
HWY_EXPORT(dot_product);

// A value lies between `bin` and the next, which gets the share `upper` of it.
struct Place {
  Place(const Axis& axis, std::size_t pixel) {
    const auto last = static_cast<float>(axis.bins - 1);
    const float position = std::min(std::max(0.0F, axis.positions.data()[pixel]), last);
    bin = std::min(static_cast<int>(position), axis.bins - 2);
    upper = position - static_cast<float>(bin);
  }

  void add(float weight, float* bins) const {
    bins[bin] += weight - weight * upper;
    bins[bin + 1] += weight * upper;
  }

  int bin;
  float upper;
};

float weight_at(const Plane& weights, std::size_t pixel) {
  return weights.empty() ? 1 : weights.data()[pixel];
}

Values as_shares(Values counts) {
  const float total = std::max(std::reduce(counts.begin(), counts.end()), 1e-12F);
  for (float& count : counts) count /= total;
  return counts;
}

}  // namespace

Moments moments(const Plane& plane, const Plane& weights) {
  return HWY_DYNAMIC_DISPATCH(moments_of)(plane, weights);
}

Plane standardised(const Plane& plane, const Plane& weights, float noise) {
  return HWY_DYNAMIC_DISPATCH(standardise)(plane, weights, noise);
}

float dot(const Plane& a, const Plane& b) { return HWY_DYNAMIC_DISPATCH(dot_product)(a, b); }

Values histogram(const Axis& axis, const Plane& weights) {
  Values counts(axis.bins);
  for (std::size_t i = 0; i < axis.positions.area(); ++i) {
    Place(axis, i).add(weight_at(weights, i), counts.data());
  }
  return as_shares(std::move(counts));
}

Values histogram(const Axis& rows, const Axis& columns, const Plane& weights) {
  Values counts(rows.bins * columns.bins);
  for (std::size_t i = 0; i < rows.positions.area(); ++i) {
    const float weight = weight_at(weights, i);
    const Place row(rows, i);
    const Place column(columns, i);
    column.add(weight * (1 - row.upper), &counts[row.bin * columns.bins]);
    column.add(weight * row.upper, &counts[(row.bin + 1) * columns.bins]);
  }
  return as_shares(std::move(counts));
}

void append_roots(std::span<const float> shares, float scale, Values& out) {
  for (const float share : shares) out.push_back(scale * std::sqrt(std::max(share, 0.0F)));
}

void append_percentiles(const Plane& plane, const Plane& weights, Values& out) {
  Values sorted(plane.area());
  std::size_t count = 0;
  for (std::size_t i = 0; i < plane.area(); ++i) {
    if (weight_at(weights, i) > 0) sorted[count++] = plane.data()[i];
  }
  hwy::VQSort(sorted.data(), count, hwy::SortAscending());
  for (const std::size_t percent : {5, 25, 50, 75, 95})
    out.push_back(sorted[count * percent / 100]);
}

}  // namespace quadrat::features
#endif
