// Lower bounds from a leaf's codes, in 16-bit integers. Each leaf gets a unit of its own, as small
// as overflow allows, and every rounding is added to the bound's error.
// Highway includes this file once for each instruction set.

#if defined(QUADRAT_KNN_CODE_KERNELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef QUADRAT_KNN_CODE_KERNELS_INL_H
#undef QUADRAT_KNN_CODE_KERNELS_INL_H
#else
#define QUADRAT_KNN_CODE_KERNELS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "methods/knn/kernels.h"
#include "methods/knn/record-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::knn::HWY_NAMESPACE {

constexpr float kFullScale = 32000;  // leaves room for rounding below 2^15
constexpr float kTiny = 1e-15F;      // keeps a unit above where squares underflow

HWY_INLINE void store_rounded(hn::Vec<AxisFloats> values, std::int16_t* to) {
  const hn::Rebind<std::int16_t, AxisFloats> d;
  hn::StoreU(hn::DemoteTo(d, hn::NearestInt(values)), d, to);
}

HWY_INLINE hn::Vec<Shorts> broadcast_pair(const std::int16_t* values, std::size_t pair) {
  std::int32_t both = 0;
  std::memcpy(&both, values + 2 * pair, sizeof both);
  return hn::BitCast(Shorts(), hn::Set(Ints(), both));
}

// Stores a group's new sums, and rules out the vectors whose sum is above `limit`.
HWY_INLINE void settle(LeafState& state, std::size_t group, const hn::Vec<Floats>* sums,
                       float limit) {
  const Floats d;
  std::uint32_t near = 0;
  for (std::size_t part = 0; part < kParts; ++part) {
    hn::StoreU(sums[part], d, &state.sums[group * kGroupSize + part * kLanes]);
    near |= hn::BitsFromMask(d, hn::Le(sums[part], hn::Set(d, limit))) << (part * kLanes);
  }
  near &= state.live[group];
  state.live[group] = static_cast<std::uint16_t>(near);
  state.live_groups ^= static_cast<std::uint32_t>(near == 0) << group;
}

HWY_INLINE float limit_of(const LeafState& state, float radius) {
  const float limit = radius + std::sqrt(state.error2);
  return limit * limit;
}

// A leaf's offsets and spreads as integers, in a unit that lets no sum of squares overflow.
struct Differences {
  template <int kBits>
  HWY_INLINE Differences(const Record<kBits>& record, std::size_t axes) {
    const AxisFloats d;
    hn::Vec<AxisFloats> offset;
    hn::Vec<AxisFloats> spread;
    auto farthest = hn::Zero(d);
    auto diagonal = hn::Zero(d);
    for (std::size_t axis = 0; axis < axes; axis += kAxisLanes) {
      record.frame(axis, offset, spread);
      const auto far = hn::Abs(offset) + spread;
      farthest = hn::MulAdd(far, far, farthest);
      diagonal = hn::MulAdd(spread, spread, diagonal);
    }
    unit = (std::sqrt(hn::ReduceSum(d, farthest)) + kTiny) * (1 / kFullScale);
    const auto per_unit = hn::Set(d, 1 / unit);
    for (std::size_t axis = 0; axis < axes; axis += kAxisLanes) {
      record.frame(axis, offset, spread);
      store_rounded(offset * per_unit, offsets + axis);
      store_rounded(spread * per_unit, spreads + axis);
    }
    // Offset, spread and their product are each off by half a unit; floats add far less.
    error = 1.001F * record.cell_error() * std::sqrt(hn::ReduceSum(d, diagonal)) +
            1.6F * std::sqrt(static_cast<float>(axes)) * unit;
  }

  std::int16_t offsets[kMaxStripeAxes];
  std::int16_t spreads[kMaxStripeAxes];
  float unit;
  float error;  // the length by which a vector of differences may be wrong
};

template <int kBits>
HWY_INLINE std::size_t add_squares(const Step& step, float radius, LeafState& state,
                                   const LeafState& later) {
  const Operand& operand = step.operands.front();
  const Record<kBits> record(operand, state);
  Prefetcher<kBits> prefetcher(operand, later, &later != &state);
  const Differences differences(record, operand.axes);
  state.error2 += differences.error * differences.error;
  const float limit = limit_of(state, radius);
  const auto unit2 = hn::Set(Floats(), differences.unit * differences.unit);
  const std::size_t quads = divide_up(operand.axes, 4);
  const std::size_t bytes = record.bytes(state.live_groups);

  for (std::uint32_t groups = state.live_groups; groups != 0; groups &= groups - 1) {
    prefetcher.advance();
    const std::size_t group = std::countr_zero(groups);
    const std::byte* codes = record.group(group);
    hn::Vec<Ints> squares[kParts];
    for (auto& square : squares) square = hn::Zero(Ints());
    for (std::size_t quad = 0; quad < quads; ++quad) {
      HWY_UNROLL(2)
      for (std::size_t half = 0; half < 2; ++half) {
        const std::size_t pair = 2 * quad + half;
        const auto offset = broadcast_pair(differences.offsets, pair);
        const auto spread = broadcast_pair(differences.spreads, pair);
        for (std::size_t part = 0; part < kParts; ++part) {
          const auto gap = offset + hn::MulFixedPoint15(record.codes(codes, pair, part), spread);
          squares[part] += hn::WidenMulPairwiseAdd(Ints(), gap, gap);
        }
      }
    }
    hn::Vec<Floats> sums[kParts];
    for (std::size_t part = 0; part < kParts; ++part) {
      sums[part] = hn::MulAdd(hn::ConvertTo(Floats(), squares[part]), unit2,
                              hn::LoadU(Floats(), &state.sums[group * kGroupSize + part * kLanes]));
    }
    settle(state, group, sums, limit);
  }
  prefetcher.finish();
  return bytes;
}

constexpr std::size_t kDirections = Operand::kDirections;

// Of a leaf's vectors on each direction: `common` + `own`, give or take `slack`.
struct Projections {
  std::array<float, kDirections> common{};
  std::array<float, kDirections> slack{};
  float own[kDirections][kLeafSize];
};

// What each code adds to each projection, as integers. Adds what all vectors share to `totals`.
struct Coefficients {
  template <int kBits>
  HWY_INLINE Coefficients(const Record<kBits>& record, const Operand& operand,
                          Projections& totals) {
    const AxisFloats d;
    hn::Vec<AxisFloats> offsets[kMaxStripeAxes / kAxisLanes];
    hn::Vec<AxisFloats> spreads[kMaxStripeAxes / kAxisLanes];
    const std::size_t count = divide_up(operand.axes, kAxisLanes);
    for (std::size_t i = 0; i < count; ++i) record.frame(i * kAxisLanes, offsets[i], spreads[i]);
    const float error = record.cell_error() + static_cast<float>(operand.axes) * 0.51F / kFullScale;

    for (std::size_t row = 0; row < kDirections; ++row) {
      const float* direction = operand.directions[row];
      auto along = hn::Zero(d);
      auto widths = hn::Zero(d);
      for (std::size_t i = 0; i < count; ++i) {
        const auto entries = hn::LoadU(d, direction + i * kAxisLanes);
        along = hn::MulAdd(entries, offsets[i], along);
        widths = hn::MulAdd(hn::Abs(entries), spreads[i], widths);
      }
      const float width = hn::ReduceSum(d, widths) + kTiny;
      totals.common[row] += hn::ReduceSum(d, along);
      totals.slack[row] += width * error;
      units[row] = width * (1 / kFullScale / 32768);
      const auto per_unit = hn::Set(d, kFullScale / width);
      for (std::size_t i = 0; i < count; ++i) {
        store_rounded(hn::LoadU(d, direction + i * kAxisLanes) * spreads[i] * per_unit,
                      values[row] + i * kAxisLanes);
      }
    }
  }

  std::int16_t values[kDirections][kMaxStripeAxes];
  float units[kDirections];
};

template <int kBits>
HWY_INLINE std::size_t project(const Operand& operand, bool first, const LeafState& state,
                               const LeafState& later, Projections& totals) {
  const Record<kBits> record(operand, state);
  Prefetcher<kBits> prefetcher(operand, later, &later != &state);
  const Coefficients coefficients(record, operand, totals);
  const std::size_t quads = divide_up(operand.axes, 4);

  for (std::uint32_t groups = state.live_groups; groups != 0; groups &= groups - 1) {
    prefetcher.advance();
    const std::size_t group = std::countr_zero(groups);
    const std::byte* codes = record.group(group);
    hn::Vec<Ints> sums[kDirections * kParts];
    for (auto& sum : sums) sum = hn::Zero(Ints());
    for (std::size_t quad = 0; quad < quads; ++quad) {
      HWY_UNROLL(16)
      for (std::size_t i = 0; i < 2 * kDirections * kParts; ++i) {
        const std::size_t pair = 2 * quad + i / (kDirections * kParts);
        const std::size_t at = i % (kDirections * kParts);
        sums[at] += hn::WidenMulPairwiseAdd(Ints(), record.codes(codes, pair, at % kParts),
                                            broadcast_pair(coefficients.values[at / kParts], pair));
      }
    }
    for (std::size_t at = 0; at < kDirections * kParts; ++at) {
      const Floats d;
      float* own = &totals.own[at / kParts][group * kGroupSize + at % kParts * kLanes];
      hn::StoreU(hn::MulAdd(hn::ConvertTo(d, sums[at]), hn::Set(d, coefficients.units[at / kParts]),
                            first ? hn::Zero(d) : hn::LoadU(d, own)),
                 d, own);
    }
  }
  prefetcher.finish();
  return record.bytes(state.live_groups);
}

template <int kBits>
HWY_INLINE std::size_t add_projections(const Step& step, float radius, LeafState& state,
                                       const LeafState& later) {
  Projections totals;
  totals.slack = step.slacks;
  std::size_t bytes = 0;
  for (const Operand& operand : step.operands) {
    bytes += project<kBits>(operand, bytes == 0, state, later, totals);
  }

  const Floats d;
  const float limit = limit_of(state, radius);
  for (std::uint32_t groups = state.live_groups; groups != 0; groups &= groups - 1) {
    const std::size_t group = std::countr_zero(groups);
    hn::Vec<Floats> sums[kParts];
    for (std::size_t part = 0; part < kParts; ++part) {
      const std::size_t at = group * kGroupSize + part * kLanes;
      sums[part] = hn::LoadU(d, &state.sums[at]);
      for (std::size_t row = 0; row < kDirections; ++row) {
        const auto along = hn::LoadU(d, &totals.own[row][at]) + hn::Set(d, totals.common[row]);
        const auto gap = hn::Max(hn::Abs(along) - hn::Set(d, totals.slack[row]), hn::Zero(d));
        sums[part] = hn::MulAdd(gap, gap, sums[part]);
      }
    }
    settle(state, group, sums, limit);
  }
  return bytes;
}

template <int kBits>
std::size_t run_step_with(const Step& step, float radius, std::vector<LeafState*>& leaves) {
  // As many leaves as take about the time of a cache miss.
  const std::size_t ahead = step.operands.front().axes <= 16 ? 3 : 1;
  for (std::size_t i = 0; i < std::min(ahead, leaves.size()); ++i) {
    Prefetcher<kBits>(step.operands.front(), *leaves[i], true).finish();
  }
  std::size_t bytes = 0;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    LeafState& state = *leaves[i];
    const LeafState& later = i + ahead < leaves.size() ? *leaves[i + ahead] : state;
    bytes += step.projects ? add_projections<kBits>(step, radius, state, later)
                           : add_squares<kBits>(step, radius, state, later);
    leaves[kept] = &state;
    kept += state.live_groups != 0;
  }
  leaves.resize(kept);
  return bytes;
}

}  // namespace quadrat::knn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
