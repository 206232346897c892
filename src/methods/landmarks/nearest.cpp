#include "methods/landmarks/nearest.h"

// As base/simd_targets.h, but with the later AVX-512, which counts bits in one instruction.
#define HWY_DISABLED_TARGETS                                                         \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE | \
   HWY_NEON_BF16 | HWY_RVV)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/landmarks/nearest.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace quadrat::landmarks::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Each lane follows one of `from`. A key is the count of bits, and below it the place in `to`.
void find_nearest(std::span<const Landmark> from, std::span<const Landmark> to, Nearest* nearest) {
  constexpr hn::CappedTag<std::uint32_t, 16> kKeys;
  constexpr std::size_t kLanes = hn::MaxLanes(kKeys);
  constexpr int kPlaceBits = 24;
  using Quarters = std::array<std::uint32_t, 4>;
  for (std::size_t first = 0; first < from.size(); first += kLanes) {
    const std::size_t count = std::min(kLanes, from.size() - first);
    std::uint32_t columns[4][kLanes] = {};
    for (std::size_t lane = 0; lane < count; ++lane) {
      const auto quarters = std::bit_cast<Quarters>(from[first + lane].signature);
      for (int i = 0; i < 4; ++i) columns[i][lane] = quarters[i];
    }
    auto best = hn::Set(kKeys, ~0U);
    auto second = best;
    for (std::uint32_t place = 0; place < to.size(); ++place) {
      const auto quarters = std::bit_cast<Quarters>(to[place].signature);
      auto bits = hn::Zero(kKeys);
      for (int i = 0; i < 4; ++i) {
        bits += hn::PopulationCount(hn::LoadU(kKeys, columns[i]) ^ hn::Set(kKeys, quarters[i]));
      }
      const auto key = hn::ShiftLeft<kPlaceBits>(bits) | hn::Set(kKeys, place);
      second = hn::Min(second, hn::Max(best, key));
      best = hn::Min(best, key);
    }
    hn::StoreU(best, kKeys, columns[0]);
    hn::StoreU(second, kKeys, columns[1]);
    for (std::size_t lane = 0; lane < count; ++lane) {
      nearest[first + lane] = {columns[0][lane] % (1U << kPlaceBits),
                               static_cast<int>(columns[0][lane] >> kPlaceBits),
                               static_cast<int>(columns[1][lane] >> kPlaceBits)};
    }
  }
}

}  // namespace
}  // namespace quadrat::landmarks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::landmarks {

HWY_EXPORT(find_nearest);

std::vector<Nearest> nearest_landmarks(std::span<const Landmark> from,
                                       std::span<const Landmark> to) {
  std::vector<Nearest> nearest(from.size());
  HWY_DYNAMIC_DISPATCH(find_nearest)(from, to, nearest.data());
  return nearest;
}

}  // namespace quadrat::landmarks
#endif
