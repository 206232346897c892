#include "base/simd_targets.h"
#include "methods/landmarks/channel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/landmarks/mix.cpp"
#include <hwy/foreach_target.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::landmarks::HWY_NAMESPACE {
namespace {

using namespace features::HWY_NAMESPACE;

void mix(const std::uint8_t* rgb, const Mixture& mixture, std::size_t count, float* to) {
  const hn::Rebind<std::uint8_t, Floats> bytes;
  const auto levels = [](hn::Vec<decltype(bytes)> values) HWY_ATTR {
    return hn::ConvertTo(kFloats, hn::PromoteTo(hn::RebindToSigned<Floats>(), values));
  };
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    hn::Vec<decltype(bytes)> red;
    hn::Vec<decltype(bytes)> green;
    hn::Vec<decltype(bytes)> blue;
    hn::LoadInterleaved3(bytes, rgb + 3 * i, red, green, blue);
    store(all(mixture[0]) * levels(red) + all(mixture[1]) * levels(green) +
              all(mixture[2]) * levels(blue),
          to + i);
  }
  for (; i < count; ++i) {
    to[i] = mixture[0] * rgb[3 * i] + mixture[1] * rgb[3 * i + 1] + mixture[2] * rgb[3 * i + 2];
  }
}

}  // namespace
}  // namespace quadrat::landmarks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::landmarks {

HWY_EXPORT(mix);

Channel channel_of(const Image& image, const Mixture& mixture) {
  Channel channel(image.size);
  HWY_DYNAMIC_DISPATCH(mix)(image.rgb.data(), mixture, channel.values.size(),
                            channel.values.data());
  return channel;
}

}  // namespace quadrat::landmarks
#endif
