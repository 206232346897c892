#include "worker/embedding/norm.h"

#include <cmath>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/embedding/norm.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each instruction set.
#include <hwy/contrib/algo/transform-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace quadrat::embedding::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void normalise(Rows<const float> x, std::span<const float> gains, std::span<const float> bias,
               float epsilon, Rows<float> out) {
  const hn::ScalableTag<float> tag;
  const float share = 1 / static_cast<float>(x.width);
  for (std::size_t row = 0; row < x.count; ++row) {
    auto sum = hn::Zero(tag);
    hn::Foreach(tag, x[row], x.width, hn::Zero(tag),
                [&](auto, auto values) HWY_ATTR { sum = hn::Add(sum, values); });
    const auto mean = hn::Set(tag, share * hn::ReduceSum(tag, sum));
    auto squares = hn::Zero(tag);
    hn::Foreach(tag, x[row], x.width, mean, [&](auto, auto values) HWY_ATTR {
      squares = hn::MulAdd(hn::Sub(values, mean), hn::Sub(values, mean), squares);
    });
    const auto scale = hn::Set(tag, 1 / std::sqrt(share * hn::ReduceSum(tag, squares) + epsilon));
    std::copy_n(x[row], x.width, out[row]);
    hn::Transform2(tag, out[row], x.width, gains.data(), bias.data(),
                   [&](auto, auto values, auto gain, auto offset) HWY_ATTR {
                     return hn::MulAdd(hn::Mul(hn::Sub(values, mean), scale), gain, offset);
                   });
  }
}

}  // namespace quadrat::embedding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::embedding {

HWY_EXPORT(normalise);

void normalise(Rows<const float> x, std::span<const float> gains, std::span<const float> bias,
               float epsilon, Rows<float> out) {
  HWY_DYNAMIC_DISPATCH(normalise)(x, gains, bias, epsilon, out);
}

}  // namespace quadrat::embedding
#endif
