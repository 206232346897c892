// Rows of floats to blocks of bytes, for products.cpp, which includes this once for each
// instruction set. products.h explains the two kinds of block.

#if defined(QUADRAT_ROUNDING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef QUADRAT_ROUNDING_INL
#undef QUADRAT_ROUNDING_INL
#else
#define QUADRAT_ROUNDING_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <utility>

#include "worker/embedding/products.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::embedding::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr hn::RebindToUnsigned<Floats> kBits;
constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

constexpr std::size_t kShortBlock = 64;
constexpr std::size_t kLongBlock = 768;
constexpr std::size_t kTurn = 256;  // values that are turned together, as 16 rows of 16

// It keeps the product of two steps from being denormal, which is slow.
constexpr float kLeastStep = 1e-15F;

// Of a short block's integers before rounding, which adds at most √32 / 2 to a length.
struct Bounds {
  float magnitude;
  float length;  // of the first two of every four, and of the last two
};
constexpr Bounds kOfInputs{127, 170};
constexpr Bounds kOfWeights{64, 186};  // x86 also needs 2 × 255 × 64 to fit in 16 bits
static_assert((kOfInputs.length + 2.9) * (kOfWeights.length + 2.9) < 32767);

constexpr std::size_t parts(std::size_t count, std::size_t each) {
  return (count + each - 1) / each;
}

// What limits the steps of short blocks.
struct Extent {
  Vector largest;  // magnitude
  Vector squares;  // summed

  HWY_INLINE void add(Vector values) {
    largest = hn::Max(largest, hn::Abs(values));
    squares = hn::MulAdd(values, values, squares);
  }

  // A lane must stand for one block, and hold the squares of its longer half.
  HWY_INLINE Vector steps(Bounds bounds) const {
    const Vector by_length = hn::Mul(hn::Sqrt(squares), hn::Set(kFloats, 1 / bounds.length));
    const Vector by_magnitude = hn::Mul(largest, hn::Set(kFloats, 1 / bounds.magnitude));
    return hn::Max(hn::Max(by_length, by_magnitude), hn::Set(kFloats, kLeastStep));
  }
};

// Of kCount blocks, each in its share of the lanes. Folding many blocks together takes far fewer
// shuffles than reducing each alone.
template <std::size_t kCount>
HWY_INLINE Extent extent_of(const float* const* blocks) {
  if constexpr (kCount == 1) {
    Extent extent{hn::Zero(kFloats), hn::Zero(kFloats)};
    for (std::size_t i = 0; i < kShortBlock; i += kLanes)
      extent.add(hn::LoadU(kFloats, *blocks + i));
    return extent;
  } else {
    // The first fold leaves a block's two halves in alternate lanes, and only the last joins them.
    using Unit = std::conditional_t<kCount == 2 || kCount == kLanes, std::uint32_t, std::uint64_t>;
    const auto deal = [](Vector low, Vector high) HWY_ATTR {
      const hn::Repartition<Unit, Floats> tag;
      const auto first = hn::BitCast(tag, low);
      const auto second = hn::BitCast(tag, high);
      return std::array{hn::BitCast(kFloats, hn::ConcatEven(tag, second, first)),
                        hn::BitCast(kFloats, hn::ConcatOdd(tag, second, first))};
    };
    const Extent low = extent_of<kCount / 2>(blocks);
    const Extent high = extent_of<kCount / 2>(blocks + kCount / 2);
    const auto largest = deal(low.largest, high.largest);
    const auto squares = deal(low.squares, high.squares);
    return {hn::Max(largest[0], largest[1]),
            kCount == kLanes ? hn::Max(squares[0], squares[1]) : hn::Add(squares[0], squares[1])};
  }
}

// The lowest byte of each lane is its nearest integer plus `zero`: a float this large has no
// fraction.
HWY_INLINE auto rounded(Vector values, Vector scale, int zero = 0) {
  return hn::BitCast(kBits, hn::MulAdd(values, scale, hn::Set(kFloats, 0x1.8p23F + zero)));
}

// A block of a row, before rounding.
struct Source {
  std::size_t row;
  std::size_t number;
  std::span<const float> values;  // a multiple of 64
  float step;
  float scale;  // takes the values to their integers

  // With `zero` added to each integer.
  HWY_INLINE void round(int zero, void* out) const {
    const hn::Repartition<std::uint16_t, Floats> pairs;
    const hn::Repartition<std::uint8_t, Floats> bytes;
    const Vector gain = hn::Set(kFloats, scale);
    const auto one = [&](const float* first)
                         HWY_ATTR { return rounded(hn::LoadU(kFloats, first), gain, zero); };
    const auto two = [&](const float* first) HWY_ATTR {
      return hn::OrderedTruncate2To(pairs, one(first), one(first + kLanes));
    };
    const std::span all = values;  // which the bytes might otherwise overwrite
    for (std::size_t i = 0; i < all.size(); i += 4 * kLanes) {
      hn::StoreU(hn::OrderedTruncate2To(bytes, two(&all[i]), two(&all[i + 2 * kLanes])), bytes,
                 static_cast<std::uint8_t*>(out) + i);
    }
  }
};

// Copies `values`, and zeros after them.
HWY_INLINE const float* fill_up(std::span<const float> values, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); i += kLanes) {
    const auto rest = values.subspan(std::min(i, values.size()));
    hn::Store(hn::LoadN(kFloats, rest.data(), rest.size()), kFloats, &out[i]);
  }
  return out.data();
}

// Calls `place` with the Source of each.
HWY_INLINE void for_each_short_block(Rows<const float> rows, Bounds bounds, const auto& place) {
  alignas(64) float filled[kLanes][kShortBlock];
  alignas(64) float steps[kLanes];
  alignas(64) float scales[kLanes];
  const float* blocks[kLanes];
  std::pair<std::size_t, std::size_t> places[kLanes];
  for (std::size_t row = 0, first = 0; row < rows.count;) {
    std::size_t count = 0;
    for (; count < kLanes && row < rows.count; ++count) {
      places[count] = {row, first / kShortBlock};
      blocks[count] = rows[row] + first;
      if (const std::size_t left = rows.width - first; left < kShortBlock) {
        blocks[count] = fill_up({blocks[count], left}, filled[count]);
      }
      first = first + kShortBlock < rows.width ? first + kShortBlock : 0;
      if (first == 0) ++row;
    }
    std::fill(blocks + count, blocks + kLanes, blocks[0]);
    const Vector step = extent_of<kLanes>(blocks).steps(bounds);
    hn::Store(step, kFloats, steps);
    hn::Store(hn::Div(hn::Set(kFloats, 1), step), kFloats, scales);
    for (std::size_t i = 0; i < count; ++i) {
      place(
          Source{places[i].first, places[i].second, {blocks[i], kShortBlock}, steps[i], scales[i]});
    }
  }
}

// The fast Hadamard transform down each column, which makes lengths four times as long. Also raises
// `largest` to the results' magnitudes.
HWY_INLINE void turn(const float* values, float* out, Vector& largest) {
  constexpr std::size_t kSide = 16;
  for (std::size_t column = 0; column < kSide; column += kLanes) {
    Vector rows[kSide];
    for (std::size_t i = 0; i < kSide; ++i)
      rows[i] = hn::LoadU(kFloats, values + i * kSide + column);
    HWY_UNROLL(4)
    for (std::size_t gap = 1; gap < kSide; gap *= 2) {
      HWY_UNROLL(16)
      for (std::size_t i = 0; i < kSide; ++i) {
        if ((i & gap) != 0) continue;
        const Vector sum = hn::Add(rows[i], rows[i + gap]);
        rows[i + gap] = hn::Sub(rows[i], rows[i + gap]);
        rows[i] = sum;
      }
    }
    Vector here = hn::Zero(kFloats);
    for (std::size_t i = 0; i < kSide; ++i) {
      hn::Store(rows[i], kFloats, out + i * kSide + column);
      here = hn::Max(here, hn::Abs(rows[i]));
    }
    largest = hn::Max(largest, here);
  }
}

HWY_INLINE void for_each_long_block(Rows<const float> rows, const auto& place) {
  alignas(64) float turned[kLongBlock];
  for (std::size_t row = 0; row < rows.count; ++row) {
    for (std::size_t first = 0; first < rows.width; first += kLongBlock) {
      const std::span values(rows[row] + first, std::min(rows.width - first, kLongBlock));
      const std::span block(turned, kTurn * parts(values.size(), kTurn));
      const float* whole = values.size() < block.size() ? fill_up(values, block) : values.data();
      Vector largest = hn::Zero(kFloats);
      for (std::size_t i = 0; i < block.size(); i += kTurn) turn(whole + i, turned + i, largest);
      const float step = std::max(hn::ReduceMax(kFloats, largest) * (1.0F / 127), kLeastStep);
      place(Source{row, first / kLongBlock, block, step / 4, 1 / step});
    }
  }
}

}  // namespace quadrat::embedding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
