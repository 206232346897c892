#include "methods/knn/product_kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "methods/knn/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/knn/product_kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace quadrat::knn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
constexpr std::size_t kDoubleLanes = hn::MaxLanes(Doubles());

using Floats = hn::CappedTag<float, kPanelQueries>;
using Ints = hn::RebindToSigned<Floats>;
using Shorts = hn::Repartition<std::int16_t, Floats>;
constexpr std::size_t kLanes = hn::MaxLanes(Floats());
constexpr std::size_t kParts = kPanelQueries / kLanes;
constexpr std::size_t kAtOnce = kTileVectors / kParts;  // vectors whose sums fit in registers

// Past the last row it repeats that row, so that one loop serves the edges too.
template <std::size_t kCount, class Number>
HWY_INLINE std::array<const Number*, kCount> rows_from(RowsOf<Number> rows, std::size_t first) {
  std::array<const Number*, kCount> starts{};
  for (std::size_t i = 0; i < kCount; ++i) {
    starts[i] = rows.values + std::min(first + i, rows.count - 1) * rows.stride;
  }
  return starts;
}

template <class Number, std::size_t kA, std::size_t kB>
HWY_INLINE std::array<Number, kA * kB> dot_products(const std::array<const Number*, kA>& a,
                                                    const std::array<const Number*, kB>& b,
                                                    std::size_t size) {
  const hn::ScalableTag<Number> d;
  hn::Vec<decltype(d)> sums[kA * kB];
  for (auto& sum : sums) sum = hn::Zero(d);
  std::size_t at = 0;
  for (; at + hn::MaxLanes(d) <= size; at += hn::MaxLanes(d)) {
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kA * kB; ++i) {
      sums[i] = hn::MulAdd(hn::LoadU(d, a[i / kB] + at), hn::LoadU(d, b[i % kB] + at), sums[i]);
    }
  }
  std::array<Number, kA * kB> products{};
  HWY_UNROLL(16)
  for (std::size_t i = 0; i < kA * kB; ++i) products[i] = hn::ReduceSum(d, sums[i]);
  for (; at < size; ++at) {
    for (std::size_t i = 0; i < kA * kB; ++i) products[i] += a[i / kB][at] * b[i % kB][at];
  }
  return products;
}

template <class Number>
void multiply_rows(RowsOf<Number> a, RowsOf<Number> b, std::size_t size, Number* out,
                   std::size_t out_stride) {
  constexpr std::size_t kA = 4;
  constexpr std::size_t kB = 3;
  constexpr std::size_t kCached = 24'000;  // values of `a` that stay in the cache while `b` passes
  const std::size_t band = (kCached / size / kA + 1) * kA;
  for (std::size_t top = 0; top < a.count; top += band) {
    for (std::size_t j = 0; j < b.count; j += kB) {
      for (std::size_t i = top; i < std::min(top + band, a.count); i += kA) {
        const auto products = dot_products(rows_from<kA>(a, i), rows_from<kB>(b, j), size);
        HWY_UNROLL(16)
        for (std::size_t at = 0; at < kA * kB; ++at) {
          if (i + at / kB < a.count && j + at % kB < b.count) {
            out[(i + at / kB) * out_stride + j + at % kB] = products[at];
          }
        }
      }
    }
  }
}

void shift_and_scale(std::span<const float> x, std::span<const double> origin,
                     std::span<const double> scales, double* HWY_RESTRICT out,
                     std::size_t out_stride) {
  for (std::size_t at = 0; at < x.size(); at += origin.size(), out += out_stride) {
    for (std::size_t i = 0; i < origin.size(); ++i) out[i] = (x[at + i] - origin[i]) * scales[i];
  }
}

double squared_length(std::span<const double> values) {
  const Doubles d;
  hn::Vec<Doubles> sums[2] = {hn::Zero(d), hn::Zero(d)};
  std::size_t at = 0;
  while (at + 2 * kDoubleLanes <= values.size()) {
    for (auto& sum : sums) {
      const auto some = hn::LoadU(d, &values[at]);
      sum = hn::MulAdd(some, some, sum);
      at += kDoubleLanes;
    }
  }
  double sum = hn::ReduceSum(d, sums[0] + sums[1]);
  for (; at < values.size(); ++at) sum += values[at] * values[at];
  return sum;
}

void round_to_shorts(std::span<const double> values, double factor, std::int16_t* out) {
  const Doubles d;
  const hn::Rebind<std::int32_t, Doubles> ints;
  const hn::Rebind<std::int16_t, Doubles> shorts;
  std::size_t at = 0;
  for (; at + kDoubleLanes <= values.size(); at += kDoubleLanes) {
    const auto scaled = hn::LoadU(d, &values[at]) * hn::Set(d, factor);
    hn::StoreU(hn::DemoteTo(shorts, hn::DemoteToNearestInt(ints, scaled)), shorts, out + at);
  }
  for (; at < values.size(); ++at)
    out[at] = static_cast<std::int16_t>(std::rint(values[at] * factor));
}

// Of kAtOnce vectors with the panel's queries, as [vector][query].
HWY_INLINE void multiply_tile(const std::int16_t* vectors, std::size_t pairs,
                              const std::int16_t* queries, hn::Vec<Ints>* sums) {
  HWY_UNROLL(2)
  for (std::size_t pair = 0; pair < pairs; ++pair, vectors += 2, queries += 2 * kPanelQueries) {
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kAtOnce * kParts; ++i) {
      std::int32_t both = 0;
      std::memcpy(&both, vectors + i / kParts * 2 * pairs, sizeof both);
      sums[i] += hn::WidenMulPairwiseAdd(Ints(), hn::BitCast(Shorts(), hn::Set(Ints(), both)),
                                         hn::LoadU(Shorts(), queries + i % kParts * 2 * kLanes));
    }
  }
}

std::size_t find_matches(const ShortVectors& vectors, const Panel& panel, std::int32_t allowance,
                         Match* matches) {
  const Floats d;
  std::size_t found = 0;
  for (std::size_t first = 0; first < vectors.count; first += kAtOnce) {
    hn::Vec<Ints> sums[kAtOnce * kParts];
    for (auto& sum : sums) sum = hn::Set(Ints(), allowance);
    multiply_tile(&vectors.values[first * 2 * vectors.pairs], vectors.pairs, panel.values.data(),
                  sums);
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kAtOnce * kParts; ++i) {
      const std::size_t vector = first + i / kParts;
      const std::size_t query = i % kParts * kLanes;
      const auto nearness =
          hn::MulSub(hn::ConvertTo(d, sums[i]) * hn::LoadU(d, panel.scales + query),
                     hn::Set(d, vectors.scales[vector]), hn::Set(d, vectors.squares[vector]));
      const auto far = hn::Lt(nearness, hn::LoadU(d, panel.thresholds + query));  // a NaN is not
      if (HWY_LIKELY(hn::AllTrue(d, far)) || vector >= vectors.count) continue;
      std::int32_t products[kLanes];
      hn::StoreU(sums[i], Ints(), products);
      for (std::uint64_t near = hn::BitsFromMask(d, hn::Not(far)); near != 0; near &= near - 1) {
        const int lane = std::countr_zero(near);
        matches[found++] = {static_cast<std::uint16_t>(vector),
                            static_cast<std::uint16_t>(query + lane), products[lane] - allowance};
      }
    }
  }
  return found;
}

}  // namespace
}  // namespace quadrat::knn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::knn {

HWY_EXPORT(shift_and_scale);
HWY_EXPORT(squared_length);
HWY_EXPORT(round_to_shorts);
HWY_EXPORT(find_matches);

void multiply_rows(RowsView a, RowsView b, std::size_t size, double* out, std::size_t out_stride) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(multiply_rows<double>)(a, b, size, out, out_stride);
}

void multiply_rows(RowsOf<float> a, RowsOf<float> b, std::size_t size, float* out,
                   std::size_t out_stride) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(multiply_rows<float>)(a, b, size, out, out_stride);
}

void shift_and_scale(std::span<const float> x, std::span<const double> origin,
                     std::span<const double> scales, double* out, std::size_t out_stride) {
  HWY_DYNAMIC_DISPATCH(shift_and_scale)(x, origin, scales, out, out_stride);
}

double squared_length(std::span<const double> values) {
  return HWY_DYNAMIC_DISPATCH(squared_length)(values);
}

void round_to_shorts(std::span<const double> values, double factor, std::int16_t* out) {
  HWY_DYNAMIC_DISPATCH(round_to_shorts)(values, factor, out);
}

std::size_t find_matches(const ShortVectors& vectors, const Panel& panel, std::int32_t allowance,
                         Match* matches) {
  return HWY_DYNAMIC_DISPATCH(find_matches)(vectors, panel, allowance, matches);
}

}  // namespace quadrat::knn
#endif
