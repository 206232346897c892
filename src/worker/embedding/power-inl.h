// Included once for each instruction set.

#if defined(QUADRAT_POWER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef QUADRAT_POWER_INL
#undef QUADRAT_POWER_INL
#else
#define QUADRAT_POWER_INL
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace quadrat::embedding::HWY_NAMESPACE {

// To one part in 10,000, which is ample before rounding to 8 bits, in half the operations of
// Highway's FastExp. `power` must lie within ±120.
template <class Tag>
HWY_INLINE auto two_to_the(Tag tag, hwy::HWY_NAMESPACE::Vec<Tag> power) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::RebindToSigned<Tag> bits;
  const auto no_fraction = hn::Set(tag, 0x1.8p23F);
  const auto whole = hn::Add(power, no_fraction);  // in its lowest bits
  const auto rest = hn::Sub(power, hn::Sub(whole, no_fraction));
  auto value = hn::Set(tag, 0.05517167F);
  // NOLINTNEXTLINE(modernize-use-std-numbers): a fit, which only comes near to ln 2
  for (const float coefficient : {0.24261113F, 0.69326097F, 0.99992806F}) {
    value = hn::MulAdd(value, rest, hn::Set(tag, coefficient));
  }
  return hn::BitCast(
      tag, hn::Add(hn::BitCast(bits, value), hn::ShiftLeft<23>(hn::BitCast(bits, whole))));
}

}  // namespace quadrat::embedding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
