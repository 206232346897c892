#include "worker/embedding/attention.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/embedding/attention.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each instruction set.
#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

#include "worker/embedding/power-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::embedding::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Replaces each score by its exponential, up to a factor for each row, and gives each row's sum.
// Rows must have room for whole vectors.
void exponentiate(Rows<float> scores, float scale, std::span<float> sums) {
  const hn::ScalableTag<float> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t last = (scores.width - 1) / lanes * lanes;
  const auto is_score = hn::FirstN(tag, scores.width - last);
  // In two loops, the processor overlaps the reductions of several rows.
  for (std::size_t row = 0; row < scores.count; ++row) {
    auto largest = hn::IfThenElse(is_score, hn::Load(tag, scores[row] + last),
                                  hn::Set(tag, std::numeric_limits<float>::lowest()));
    hn::Store(largest, tag, scores[row] + last);
    for (std::size_t i = 0; i < last; i += lanes) {
      largest = hn::Max(largest, hn::Load(tag, scores[row] + i));
    }
    sums[row] = hn::ReduceMax(tag, largest);
  }
  const auto gain = hn::Set(tag, scale * std::numbers::log2e_v<float>);
  const auto least = hn::Set(tag, -36);  // the square of less would be denormal, which is slow
  for (std::size_t row = 0; row < scores.count; ++row) {
    const auto largest = hn::Set(tag, sums[row]);
    auto sum = hn::Zero(tag);
    for (float* first = scores[row]; first <= scores[row] + last; first += lanes) {
      const auto power = hn::Mul(hn::Sub(hn::Load(tag, first), largest), gain);
      const auto share = two_to_the(tag, hn::Max(power, least));
      hn::Store(share, tag, first);
      sum = hn::Add(sum, share);
    }
    sums[row] = hn::ReduceSum(tag, sum);
  }
}

// The keys less their mean. That changes no share, and leaves less to round (Zhang et al.,
// "SageAttention").
Bytes pack_keys(Rows<const float> keys) {
  std::vector<float> mean(keys.width);
  const float share = 1 / static_cast<float>(keys.count);
  for (std::size_t row = 0; row < keys.count; ++row) {
    for (std::size_t i = 0; i < keys.width; ++i) mean[i] += share * keys[row][i];
  }
  std::vector<float> centred(keys.count * keys.width);
  for (std::size_t row = 0; row < keys.count; ++row) {
    std::transform(keys[row], keys[row] + keys.width, mean.begin(), &centred[row * keys.width],
                   std::minus());
  }
  return pack_weights({centred.data(), keys.count, keys.width});
}

void attend(Rows<const float> queries, Rows<const float> keys, Rows<const float> values,
            std::size_t heads, Rows<float> out) {
  const std::size_t width = out.width / heads;
  const std::size_t stride = hwy::RoundUpTo(keys.count, hn::Lanes(hn::ScalableTag<float>()));
  const float scale = 1 / std::sqrt(static_cast<float>(width));
  hwy::AlignedVector<float> memory(queries.count * stride);
  const Rows<float> scores{memory.data(), queries.count, keys.count, stride};
  std::vector<float> sums(queries.count);
  for (std::size_t first = 0; first < out.width; first += width) {
    const auto head = [&]<class T>(Rows<T> all) {
      return Rows<T>{all.first + first, all.count, width, all.stride};
    };
    multiply(head(queries), {pack_keys(head(keys))}, scores);
    exponentiate(scores, scale, sums);
    multiply({scores.first, scores.count, scores.width, stride}, {pack_columns(head(values))},
             head(out));
    for (std::size_t row = 0; row < queries.count; ++row) {
      const float gain = 1 / sums[row];
      for (float& value : std::span(out[row] + first, width)) value *= gain;
    }
  }
}

}  // namespace quadrat::embedding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::embedding {

HWY_EXPORT(attend);

void attend(Rows<const float> queries, Rows<const float> keys, Rows<const float> values,
            std::size_t heads, Rows<float> out) {
  HWY_DYNAMIC_DISPATCH(attend)(queries, keys, values, heads, out);
}

}  // namespace quadrat::embedding
#endif
