#include "worker/embedding/attention.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/embedding/attention.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each instruction set.
#include <hwy/contrib/math/fast_math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace quadrat::embedding::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Replaces each score by its exponential, up to a common factor, and returns their sum. There
// must be room for a vector after the last.
float exponentiate(float* scores, std::size_t count, float scale) {
  const hn::ScalableTag<float> tag;
  const std::size_t lanes = hn::Lanes(tag);
  auto largest = hn::Set(tag, std::numeric_limits<float>::lowest());
  hn::StoreU(largest, tag, scores + count);
  for (std::size_t i = 0; i < count; i += lanes) {
    largest = hn::Max(largest, hn::LoadU(tag, scores + i));
  }
  largest = hn::MaxOfLanes(tag, largest);
  const auto least = hn::Set(tag, -25);  // the square of less would be denormal, which is slow
  auto sum = hn::Zero(tag);
  for (std::size_t i = 0; i < count; i += lanes) {
    const auto power = hn::Mul(hn::Sub(hn::LoadU(tag, scores + i), largest), hn::Set(tag, scale));
    const auto share = hn::FastExpMinusOrZero(tag, hn::Max(power, least));
    hn::StoreU(share, tag, scores + i);
    sum = hn::Add(sum, share);
  }
  return hn::ReduceSum(tag, sum);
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

Bytes pack_values(Rows<const float> values) {
  std::vector<float> columns(values.count * values.width);
  for (std::size_t row = 0; row < values.count; ++row) {
    for (std::size_t i = 0; i < values.width; ++i) columns[i * values.count + row] = values[row][i];
  }
  return pack_weights({columns.data(), values.width, values.count});
}

void attend(Rows<const float> queries, Rows<const float> keys, Rows<const float> values,
            std::size_t heads, Rows<float> out) {
  const std::size_t width = out.width / heads;
  const std::size_t stride = keys.count + hn::Lanes(hn::ScalableTag<float>());
  const float scale = 1 / std::sqrt(static_cast<float>(width));
  std::vector<float> scores(queries.count * stride);
  std::vector<float> sums(queries.count);
  for (std::size_t first = 0; first < out.width; first += width) {
    const auto head = [&]<class T>(Rows<T> all) {
      return Rows<T>{all.first + first, all.count, width, all.stride};
    };
    multiply(head(queries), pack_keys(head(keys)),
             {scores.data(), queries.count, keys.count, stride});
    for (std::size_t row = 0; row < queries.count; ++row) {
      sums[row] = exponentiate(&scores[row * stride], keys.count, scale);
    }
    multiply({scores.data(), queries.count, keys.count, stride}, pack_values(head(values)),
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
