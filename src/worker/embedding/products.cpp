#include "worker/embedding/products.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

#include "quadrat/base/error.h"

// Unlike base/simd_targets.h, this keeps the targets that add dot products of bytes.
#define HWY_DISABLED_TARGETS \
  (HWY_SSE4 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE | HWY_RVV)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/embedding/products.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each instruction set.
#include <hwy/cache_control.h>
#include <hwy/contrib/math/fast_math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace quadrat::embedding::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr hn::RebindToSigned<Floats> kWords;
constexpr hn::Repartition<std::int16_t, Floats> kShorts;
constexpr hn::Repartition<std::int8_t, Floats> kBytes;
constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

constexpr std::size_t kBlock = 64;
constexpr std::size_t kQuads = kBlock / 4;  // a 32-bit lane multiplies four bytes at a time
constexpr std::size_t kPanel = 16;          // rows of weights that are interleaved
constexpr std::size_t kGroup = 6;           // rows of x whose sums fit in AVX2's registers

// Of a block's integers before rounding, which adds at most √32 / 2 to a length.
struct Bounds {
  float magnitude;
  float length;  // of the first two of every four, and of the last two
};
constexpr Bounds kOfInputs{127, 170};
constexpr Bounds kOfWeights{64, 186};  // x86 also needs 2 × 255 × 64 to fit in 16 bits
static_assert((kOfInputs.length + 2.9) * (kOfWeights.length + 2.9) < 32767);

struct WeightBlock {
  std::int8_t quads[kQuads][kPanel][4];
  float steps[kPanel];
};

// x86 wants one factor unsigned, so there the inputs are stored with 128 added.
#if HWY_TARGET <= HWY_SSE2
using Input = std::uint8_t;
constexpr int kZero = 128;
#else
using Input = std::int8_t;
constexpr int kZero = 0;
#endif
constexpr hn::Repartition<Input, Floats> kInputs;

#if HWY_TARGET <= HWY_SSE2 && HWY_TARGET > HWY_AVX3_DL
// These sums may wrap around on their way; only their ends must fit.
constexpr auto kSums = kShorts;
HWY_INLINE auto accumulate(auto inputs, auto weights, auto sums) {
  return hn::Add(sums, hn::SatWidenMulPairwiseAdd(kSums, inputs, weights));
}
HWY_INLINE auto widen(auto sums) {
  return hn::WidenMulPairwiseAdd(kWords, sums, hn::Set(kSums, 1));
}
#else
constexpr auto kSums = kWords;
HWY_INLINE auto accumulate(auto inputs, auto weights, auto sums) {
  return hn::SumOfMulQuadAccumulate(kSums, inputs, weights, sums);
}
HWY_INLINE auto widen(auto sums) { return sums; }
#endif
using Sums = hn::Vec<decltype(kSums)>;

struct InputBlock {
  Input values[kGroup][kBlock];
  float steps[kGroup];
};

constexpr std::size_t parts(std::size_t count, std::size_t each) {
  return (count + each - 1) / each;
}

// Two vectors of the widest kind are a pair of panels.
std::size_t packed_size(std::size_t outputs, std::size_t inputs) {
  return 2 * parts(outputs, 2 * kPanel) * parts(inputs, kBlock) * sizeof(WeightBlock);
}

HWY_INLINE float step_for(const float* block, Bounds bounds) {
  Vector largest = hn::Zero(kFloats);
  Vector squares = largest;
  for (std::size_t i = 0; i < kBlock; i += kLanes) {
    const Vector value = hn::LoadU(kFloats, block + i);
    largest = hn::Max(largest, hn::Abs(value));
    squares = hn::MulAdd(value, value, squares);
  }
  alignas(64) float lanes[kLanes];
  hn::Store(hn::Add(squares, hn::Reverse2(kFloats, squares)), kFloats, lanes);
  float halves[2] = {lanes[0], lanes[2]};
  for (std::size_t i = 4; i < kLanes; i += 2) halves[i / 2 % 2] += lanes[i];
  // The least step keeps the product of two from being denormal, which is slow.
  return std::max({std::sqrt(std::max(halves[0], halves[1])) * (1 / bounds.length),
                   hn::ReduceMax(kFloats, largest) * (1 / bounds.magnitude), 1e-15F});
}

// With `zero` added to each integer.
template <class T>
HWY_INLINE void round_block(const float* block, float step, int zero, T* out) {
  const Vector scale = hn::Set(kFloats, 1 / step);
  const auto words = [&](std::size_t i) HWY_ATTR {
    return hn::ConvertInRangeTo(kWords, hn::Round(hn::Mul(hn::LoadU(kFloats, block + i), scale)));
  };
  const auto shorts = [&](std::size_t i) HWY_ATTR {
    return hn::OrderedDemote2To(kShorts, words(i), words(i + kLanes));
  };
  const hn::Repartition<T, Floats> tag;
  for (std::size_t i = 0; i < kBlock; i += 4 * kLanes) {
    const auto bytes = hn::OrderedDemote2To(kBytes, shorts(i), shorts(i + 2 * kLanes));
    hn::StoreU(hn::Add(hn::BitCast(tag, bytes), hn::Set(tag, static_cast<T>(zero))), tag, out + i);
  }
}

// Calls place(row, number, values, step) for each block; a row's last is filled up with zeros.
HWY_INLINE void for_each_block(Rows<const float> rows, Bounds bounds, const auto& place) {
  const std::size_t whole = rows.width / kBlock;
  std::vector<float> steps(parts(rows.width, kBlock));
  float last[kBlock] = {};
  for (std::size_t row = 0; row < rows.count; ++row) {
    std::copy(rows[row] + whole * kBlock, rows[row] + rows.width, last);
    const auto block = [&](std::size_t i) { return i < whole ? rows[row] + i * kBlock : last; };
    // In two loops, the processor overlaps the roots and divisions of several blocks.
    for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = step_for(block(i), bounds);
    for (std::size_t i = 0; i < steps.size(); ++i) place(row, i, block(i), steps[i]);
  }
}

Bytes pack_weights(Rows<const float> weights) {
  const std::size_t blocks = parts(weights.width, kBlock);
  Bytes packed(packed_size(weights.count, weights.width));
  auto* panels = reinterpret_cast<WeightBlock*>(packed.data());
  const auto place = [&](std::size_t row, std::size_t i, const float* values, float step) HWY_ATTR {
    WeightBlock& block = panels[row / kPanel * blocks + i];
    block.steps[row % kPanel] = step;
    std::int8_t rounded[kBlock];
    round_block(values, step, 0, rounded);
    for (std::size_t quad = 0; quad < kQuads; ++quad) {
      std::memcpy(block.quads[quad][row % kPanel], &rounded[4 * quad], 4);
    }
  };
  for_each_block(weights, kOfWeights, place);
  return packed;
}

std::vector<InputBlock> pack_inputs(Rows<const float> x) {
  const std::size_t blocks = parts(x.width, kBlock);
  std::vector<InputBlock> packed(parts(x.count, kGroup) * blocks);
  const auto place = [&](std::size_t row, std::size_t i, const float* values, float step) HWY_ATTR {
    InputBlock& block = packed[row / kGroup * blocks + i];
    block.steps[row % kGroup] = step;
    round_block(values, step, kZero, block.values[row % kGroup]);
  };
  for_each_block(x, kOfInputs, place);
  return packed;
}

// Two vectors' worth of outputs, over one block.
struct Strip {
  const std::int8_t* quads[2];
  Vector steps[2];
  Sums starts[2];  // cancel the zero of the inputs

  HWY_INLINE auto weights(std::size_t side, std::size_t quad) const {
    return hn::LoadU(kBytes, quads[side] + quad * kPanel * 4);
  }
};

void load_strips(const WeightBlock* panels, std::size_t output, std::span<Strip> strips) {
  for (std::size_t i = 0; i < strips.size(); ++i) {
    for (std::size_t side = 0; side < 2; ++side) {
      const std::size_t row = output + side * kLanes;
      const WeightBlock& block = panels[row / kPanel * strips.size() + i];
      strips[i].quads[side] = block.quads[0][row % kPanel];
      strips[i].steps[side] = hn::LoadU(kFloats, &block.steps[row % kPanel]);
      Sums sums = hn::Zero(kSums);
      for (std::size_t quad = 0; quad < kQuads; ++quad) {
        sums = accumulate(hn::Set(kInputs, kZero), strips[i].weights(side, quad), sums);
      }
      strips[i].starts[side] = hn::Neg(sums);
    }
  }
}

using Totals = Vector[kGroup][2];

// Inlined, it would have its totals moved between registers and the stack.
HWY_NOINLINE void add_products(const InputBlock& block, const Strip& HWY_RESTRICT strip,
                               Totals& totals) {
  Sums sums[kGroup][2];
  for (auto& pair : sums) std::copy_n(strip.starts, 2, pair);
  HWY_UNROLL(1)
  for (std::size_t quad = 0; quad < kQuads; ++quad) {
    const auto left = strip.weights(0, quad);
    const auto right = strip.weights(1, quad);
    HWY_UNROLL(6)
    for (std::size_t row = 0; row < kGroup; ++row) {
      std::int32_t four = 0;
      std::memcpy(&four, &block.values[row][4 * quad], 4);
      const auto inputs = hn::BitCast(kInputs, hn::Set(kWords, four));
      sums[row][0] = accumulate(inputs, left, sums[row][0]);
      sums[row][1] = accumulate(inputs, right, sums[row][1]);
    }
  }
  HWY_UNROLL(6)
  for (std::size_t row = 0; row < kGroup; ++row) {
    for (std::size_t side = 0; side < 2; ++side) {
      totals[row][side] = hn::MulAdd(hn::ConvertTo(kFloats, widen(sums[row][side])),
                                     hn::Mul(strip.steps[side], hn::Set(kFloats, block.steps[row])),
                                     totals[row][side]);
    }
  }
}

// Each activation is x σ(a x + b x³).
HWY_INLINE void activate(Totals& totals, Activation activation) {
  const bool is_quick = activation == Activation::quick_gelu;
  const Vector a = hn::Set(kFloats, is_quick ? 1.702F : 1.5957691F);
  const Vector b = hn::Set(kFloats, is_quick ? 0 : 0.0713548F);
  const Vector limit = hn::Set(kFloats, 20);  // again for fear of denormals
  for (auto& pair : totals) {
    for (Vector& x : pair) {
      const Vector power = hn::Mul(x, hn::NegMulSub(hn::Mul(x, x), b, a));
      const Vector odds = hn::FastExp<false>(kFloats, hn::Clamp(power, hn::Neg(limit), limit));
      x = hn::Div(x, hn::Add(hn::Set(kFloats, 1), odds));
    }
  }
}

// As many as `out` has room for.
HWY_INLINE void store(const Totals& totals, Rows<float> out) {
  for (std::size_t row = 0; row < std::min(kGroup, out.count); ++row) {
    if (out.width >= 2 * kLanes) {
      hn::StoreU(totals[row][0], kFloats, out[row]);
      hn::StoreU(totals[row][1], kFloats, out[row] + kLanes);
    } else {
      std::memcpy(out[row], totals[row], out.width * sizeof(float));
    }
  }
}

void multiply(Rows<const float> x, std::span<const std::uint8_t> packed, Rows<float> out,
              std::span<const float> bias, Activation activation) {
  if (packed.size() != packed_size(out.width, x.width)) {
    throw Error(About("a linear layer"), "the weights are not for {} inputs and {} outputs",
                x.width, out.width);
  }
  const std::vector<InputBlock> inputs = pack_inputs(x);
  std::vector<float> offsets(bias.begin(), bias.end());
  offsets.resize(out.width + 2 * kLanes);
  std::vector<Strip> strips(parts(x.width, kBlock));
  for (std::size_t output = 0; output < out.width; output += 2 * kLanes) {
    load_strips(reinterpret_cast<const WeightBlock*>(packed.data()), output, strips);
    const InputBlock* block = inputs.data();
    // The next weights come from main memory, a cache line with each block.
    std::size_t ahead = (output + 2 * kLanes) / kPanel * strips.size() * sizeof(WeightBlock);
    for (std::size_t first = 0; first < x.count; first += kGroup) {
      Totals totals;
      for (auto& pair : totals) {
        pair[0] = hn::LoadU(kFloats, &offsets[output]);
        pair[1] = hn::LoadU(kFloats, &offsets[output + kLanes]);
      }
      for (const Strip& strip : strips) {
        if (ahead < packed.size()) hwy::Prefetch(&packed[std::exchange(ahead, ahead + 64)]);
        add_products(*block++, strip, totals);
      }
      if (activation != Activation::none) activate(totals, activation);
      store(totals, {out[first] + output, out.count - first, out.width - output, out.stride});
    }
  }
}

}  // namespace quadrat::embedding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::embedding {

HWY_EXPORT(pack_weights);
HWY_EXPORT(multiply);

Bytes pack_weights(Rows<const float> weights) {
  return HWY_DYNAMIC_DISPATCH(pack_weights)(weights);
}

void multiply(Rows<const float> x, std::span<const std::uint8_t> packed, Rows<float> out,
              std::span<const float> bias, Activation activation) {
  HWY_DYNAMIC_DISPATCH(multiply)(x, packed, out, bias, activation);
}

}  // namespace quadrat::embedding
#endif
