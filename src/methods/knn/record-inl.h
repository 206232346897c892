// Reads a stripe's records (see Stripe). Highway includes this file once for each instruction set.

#if defined(QUADRAT_KNN_RECORD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef QUADRAT_KNN_RECORD_INL_H
#undef QUADRAT_KNN_RECORD_INL_H
#else
#define QUADRAT_KNN_RECORD_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <bit>

#include "methods/knn/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::knn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Across the vectors of a group, each lane of Ints holding a pair of Shorts.
using Floats = hn::CappedTag<float, kGroupSize>;
using Ints = hn::RebindToSigned<Floats>;
using Shorts = hn::Repartition<std::int16_t, Floats>;
constexpr std::size_t kLanes = hn::MaxLanes(Floats());
constexpr std::size_t kParts = kGroupSize / kLanes;

// Across the axes of a stripe.
using AxisFloats = hn::CappedTag<float, 8>;
constexpr std::size_t kAxisLanes = hn::MaxLanes(AxisFloats());

constexpr int kAnyBits = 0;

// A leaf's record of one operand.
template <int kBits>
class Record {
 public:
  HWY_INLINE Record(const Operand& operand, const LeafState& state)
      : operand_(operand),
        stripe_(*operand.stripe),
        start_(operand.records + state.leaf * stripe_.record_bytes()),
        group_bytes_(stripe_.group_bytes()),
        used_bytes_(stripe_.lines_for(operand.axes) * kLineBytes) {}

  HWY_INLINE int bits() const { return kBits == kAnyBits ? stripe_.bits : kBits; }

  // Half a cell, as a share of half the box.
  HWY_INLINE float cell_error() const { return 1.0F / static_cast<float>(1 << bits()); }

  // A vector differs from the query by offset + spread code / 2^15, give or take half a cell.
  HWY_INLINE void frame(std::size_t axis, hn::Vec<AxisFloats>& offset,
                        hn::Vec<AxisFloats>& spread) const {
    const AxisFloats d;
    const auto* box = reinterpret_cast<const float*>(start_);
    const auto gain = hn::LoadU(d, operand_.gains + axis);
    spread = gain * hn::LoadU(d, box + stripe_.padded() + axis);
    offset = hn::MulSub(gain, hn::LoadU(d, box + axis), hn::LoadU(d, operand_.shifts + axis));
    offset = hn::MulAdd(spread, hn::Set(d, cell_error()), offset);
  }

  HWY_INLINE const std::byte* group(std::size_t number) const {
    return start_ + stripe_.box_bytes() + number * group_bytes_;
  }

  // The codes of a pair of axes, in the high bits.
  HWY_INLINE hn::Vec<Shorts> codes(const std::byte* group, std::size_t pair,
                                   std::size_t part) const {
    const hn::RebindToUnsigned<Shorts> d;
    const std::size_t bit = pair * bits();
    const int shift = static_cast<int>(bit % 16);
    const auto* words =
        reinterpret_cast<const std::uint16_t*>(group + bit / 16 * kLineBytes) + 2 * part * kLanes;
    auto stream = hn::ShiftLeftSame(hn::LoadU(d, words), shift);
    if (shift + bits() > 16) {
      stream |= hn::ShiftRightSame(hn::LoadU(d, words + 2 * kGroupSize), 16 - shift);
    }
    const auto high_bits = static_cast<std::uint16_t>(0xFFFF0000U >> bits());
    return hn::BitCast(Shorts(), stream & hn::Set(d, high_bits));
  }

  HWY_INLINE void prefetch_box() const { prefetch(start_, stripe_.box_bytes()); }

  // Takes the first of `groups` and asks for its codes.
  HWY_INLINE void prefetch_next(std::uint32_t& groups) const {
    prefetch(group(std::countr_zero(groups)), used_bytes_);
    groups &= groups - 1;
  }

  HWY_INLINE std::size_t bytes(std::uint32_t groups) const {
    return stripe_.box_bytes() + std::popcount(groups) * used_bytes_;
  }

 private:
  static HWY_INLINE void prefetch(const std::byte* start, std::size_t size) {
    for (std::size_t at = 0; at < size; at += kLineBytes) hwy::Prefetch(start + at);
  }

  const Operand& operand_;
  const Stripe& stripe_;
  const std::byte* start_;
  std::size_t group_bytes_;
  std::size_t used_bytes_;
};

// Asks for a later leaf's record a group at a time, so that memory and arithmetic overlap.
template <int kBits>
class Prefetcher {
 public:
  HWY_INLINE Prefetcher(const Operand& operand, const LeafState& later, bool wanted)
      : record_(operand, later), groups_(wanted ? later.live_groups : 0) {
    record_.prefetch_box();
  }

  HWY_INLINE void advance() {
    if (groups_ != 0) record_.prefetch_next(groups_);
  }

  HWY_INLINE void finish() {
    while (groups_ != 0) record_.prefetch_next(groups_);
  }

 private:
  Record<kBits> record_;
  std::uint32_t groups_;
};

}  // namespace quadrat::knn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
