#include "methods/labelling/share_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/labelling/share_table.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace quadrat::labelling::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Moves `first` on, two vectors at a time, to the next frames below `end` whose bound is at most
// `limit`, and past them. Returns how many it wrote to `out`. A code above a class's `ceilings`
// entry is surely that much too high, and one below its `floors` entry that much too low.
std::size_t next_candidates(std::span<const std::uint8_t* const> columns,
                            const std::uint8_t* floors, const std::uint8_t* ceilings,
                            std::uint8_t limit, std::size_t& first, std::size_t end,
                            std::size_t* out) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  const std::size_t lanes = hn::Lanes(tag);
  std::size_t found = 0;
  std::size_t at = first;
  for (; at < end && found == 0; at += 2 * lanes) {
    // NOLINTNEXTLINE(readability-isolate-declaration): scalable vectors cannot form an array
    auto over_a = hn::Zero(tag), under_a = over_a, over_b = over_a, under_b = over_a;
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const auto floor = hn::Set(tag, floors[c]);
      const auto ceiling = hn::Set(tag, ceilings[c]);
      const auto a = hn::LoadU(tag, columns[c] + at);
      const auto b = hn::LoadU(tag, columns[c] + at + lanes);
      over_a = hn::SaturatedAdd(over_a, hn::SaturatedSub(a, ceiling));
      over_b = hn::SaturatedAdd(over_b, hn::SaturatedSub(b, ceiling));
      under_a = hn::SaturatedAdd(under_a, hn::SaturatedSub(floor, a));
      under_b = hn::SaturatedAdd(under_b, hn::SaturatedSub(floor, b));
    }
    const auto collect = [&](auto bounds, std::size_t start) HWY_ATTR {
      std::uint64_t bits = 0;
      hn::StoreMaskBits(tag, hn::Le(bounds, hn::Set(tag, limit)),
                        reinterpret_cast<std::uint8_t*>(&bits));
      for (; bits != 0; bits &= bits - 1) out[found++] = start + std::countr_zero(bits);
    };
    collect(hn::Max(over_a, under_a), at);
    collect(hn::Max(over_b, under_b), at + lanes);
  }
  first = at;
  return found;
}

}  // namespace quadrat::labelling::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::labelling {

HWY_EXPORT(next_candidates);

namespace {

constexpr std::size_t kStride = 128;  // the most frames that the kernel reads in one step

std::uint8_t as_code(double value) {
  return static_cast<std::uint8_t>(std::clamp(value, 0., 255.));
}

}  // namespace

void ShareTable::append(std::span<const float> shares) {
  shares_.insert(shares_.end(), shares.begin(), shares.end());
  for (std::size_t c = 0; c < codes_.size(); ++c) {
    if (frames_ % kStride == 0) codes_[c].resize(frames_ + kStride);
    codes_[c][frames_] = as_code(255.0 * shares[c]);
  }
  ++frames_;
}

// What the named classes lack or exceed in sum, the others must make up.
float ShareTable::distance(const WantedShares& wanted, std::size_t frame) const {
  const float* shares = &shares_[frame * codes_.size()];
  float apart = 0;
  float excess = 0;
  for (std::size_t c = 0; c < codes_.size(); ++c) {
    if (!wanted[c]) continue;
    apart += std::abs(shares[c] - *wanted[c]);
    excess += shares[c] - *wanted[c];
  }
  return (apart + std::abs(excess)) / 2;
}

std::vector<Match> ShareTable::nearest(const WantedShares& wanted, std::size_t count,
                                       const std::function<bool(std::size_t)>& allowed) const {
  std::vector<const std::uint8_t*> columns;
  std::vector<std::uint8_t> floors;
  std::vector<std::uint8_t> ceilings;
  for (std::size_t c = 0; c < codes_.size(); ++c) {
    if (!wanted[c]) continue;
    columns.push_back(codes_[c].data());
    floors.push_back(as_code(255.0 * *wanted[c] - 1));
    ceilings.push_back(as_code(std::ceil(255.0 * *wanted[c])));
  }

  constexpr double kRounding = 0.01;  // of a code: more than an exact distance's float error
  std::vector<Match> best;            // a heap with the worst on top
  float limit = count == 0 ? 0 : std::numeric_limits<float>::infinity();
  std::array<std::size_t, kStride> candidates{};
  for (std::size_t first = 0; first < frames_ && limit > 0;) {
    const std::size_t found = HWY_DYNAMIC_DISPATCH(next_candidates)(
        columns, floors.data(), ceilings.data(), as_code(255.0 * limit + kRounding), first, frames_,
        candidates.data());
    for (const std::size_t frame : std::span(candidates).first(found)) {
      if (frame >= frames_) break;
      const float apart = distance(wanted, frame);
      if (apart >= limit || (allowed && !allowed(frame))) continue;
      if (best.size() == count) {
        std::ranges::pop_heap(best);
        best.pop_back();
      }
      best.push_back({apart, frame});
      std::ranges::push_heap(best);
      if (best.size() == count) limit = best.front().distance;
    }
  }
  std::ranges::sort_heap(best);
  return best;
}

}  // namespace quadrat::labelling
#endif
