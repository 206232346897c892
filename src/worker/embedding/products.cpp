#include "worker/embedding/products.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <numbers>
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
#include <hwy/highway.h>

#include "worker/embedding/power-inl.h"
#include "worker/embedding/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::embedding::HWY_NAMESPACE {

constexpr hn::RebindToSigned<Floats> kWords;
constexpr hn::Repartition<std::int8_t, Floats> kBytes;

constexpr std::size_t kPanel = 16;  // rows of weights that are interleaved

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
constexpr hn::Repartition<std::int16_t, Floats> kSums;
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

// Bytes of the next weights that are fetched for each quad of a long block. A picture's 14 groups
// of rows then fetch all 128.
constexpr std::size_t kAhead = 10;

constexpr bool kHasLongBlocks = HWY_TARGET == HWY_AVX3_DL;

// Two vectors' worth of outputs, over one block.
struct Strip {
  const std::int8_t* quads[2];  // a 32-bit lane multiplies four bytes at a time
  Vector steps[2];
  Sums starts[2];      // cancel the zero of the inputs
  std::size_t length;  // in quads; the rest of a row's last block is zeros

  HWY_INLINE auto weights(std::size_t side, std::size_t quad) const {
    return hn::LoadU(kBytes, quads[side] + quad * kPanel * 4);
  }

  HWY_INLINE Sums sum_of_zeros(std::size_t side) const {
    Sums sums[4] = {hn::Zero(kSums), hn::Zero(kSums), hn::Zero(kSums), hn::Zero(kSums)};
    for (std::size_t quad = 0; quad < length; quad += 4) {
      for (std::size_t i = 0; i < 4; ++i) {
        sums[i] = accumulate(hn::Set(kInputs, kZero), weights(side, quad + i), sums[i]);
      }
    }
    return hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
  }
};

// Each activation is x σ(a x + b x³).
template <std::size_t kCount>
HWY_INLINE void activate(Vector (&values)[kCount], Activation activation) {
  const bool is_quick = activation == Activation::quick_gelu;
  constexpr float kToBase2 = std::numbers::log2e_v<float>;
  const Vector a = hn::Set(kFloats, kToBase2 * (is_quick ? 1.702F : 1.5957691F));
  const Vector b = hn::Set(kFloats, kToBase2 * (is_quick ? 0 : 0.0713548F));
  const Vector limit = hn::Set(kFloats, 29);  // again for fear of denormals
  // In short loops, the processor overlaps more of these long chains.
  Vector odds[kCount];
  for (std::size_t i = 0; i < kCount; ++i) {
    const Vector x = values[i];
    odds[i] = hn::Clamp(hn::Mul(x, hn::NegMulSub(hn::Mul(x, x), b, a)), hn::Neg(limit), limit);
  }
  for (Vector& each : odds) each = two_to_the(kFloats, each);
  for (std::size_t i = 0; i < kCount; ++i) {
    values[i] = hn::Div(values[i], hn::Add(hn::Set(kFloats, 1), odds[i]));
  }
}

// kGroup is the number of rows of x whose sums fit in the registers, at two vectors for each.
template <std::size_t kBlock, std::size_t kGroup>
struct Products {
  struct WeightBlock {
    std::int8_t quads[kBlock / 4][kPanel][4];
    float steps[kPanel];
  };

  struct alignas(64) InputBlock {
    Input values[kGroup][kBlock];
    float steps[kGroup];
  };

  using Totals = Vector[2 * kGroup];

  // Two vectors of the widest kind are a pair of panels.
  static std::size_t packed_size(std::size_t outputs, std::size_t inputs) {
    return 2 * parts(outputs, 2 * kPanel) * parts(inputs, kBlock) * sizeof(WeightBlock);
  }

  static HWY_INLINE void for_each_block(Rows<const float> rows, Bounds bounds, const auto& place) {
    if constexpr (kBlock == kLongBlock) {
      for_each_long_block(rows, place);
    } else {
      for_each_short_block(rows, bounds, place);
    }
  }

  static Bytes pack_weights(Rows<const float> weights) {
    const std::size_t blocks = parts(weights.width, kBlock);
    Bytes packed(packed_size(weights.count, weights.width));
    auto* panels = reinterpret_cast<WeightBlock*>(packed.data());
    for_each_block(weights, kOfWeights, [&](const Source& source) HWY_ATTR {
      WeightBlock& block = panels[source.row / kPanel * blocks + source.number];
      block.steps[source.row % kPanel] = source.step;
      std::int8_t quads[kBlock / 4][4];
      source.round(0, quads);
      for (std::size_t quad = 0; quad < source.values.size() / 4; ++quad) {
        std::memcpy(block.quads[quad][source.row % kPanel], quads[quad], 4);
      }
    });
    return packed;
  }

  static std::unique_ptr<InputBlock[]> pack_inputs(Rows<const float> x) {
    const std::size_t blocks = parts(x.width, kBlock);
    auto packed = std::make_unique_for_overwrite<InputBlock[]>(parts(x.count, kGroup) * blocks);
    if (x.count % kGroup != 0)
      std::fill_n(&packed[x.count / kGroup * blocks], blocks, InputBlock{});
    for_each_block(x, kOfInputs, [&](const Source& source) HWY_ATTR {
      InputBlock& block = packed[source.row / kGroup * blocks + source.number];
      block.steps[source.row % kGroup] = source.step;
      source.round(kZero, block.values[source.row % kGroup]);
    });
    return packed;
  }

  static void load_strips(const WeightBlock* panels, std::size_t output, std::span<Strip> strips) {
    for (std::size_t i = 0; i < strips.size(); ++i) {
      for (std::size_t side = 0; side < 2; ++side) {
        const std::size_t row = output + side * kLanes;
        const WeightBlock& block = panels[row / kPanel * strips.size() + i];
        strips[i].quads[side] = block.quads[0][row % kPanel];
        strips[i].steps[side] = hn::LoadU(kFloats, &block.steps[row % kPanel]);
        strips[i].starts[side] = hn::Neg(strips[i].sum_of_zeros(side));
      }
    }
  }

  // Meanwhile asks main memory for the weights `ahead`. Inlined, it would
  // have its totals moved between registers and the stack.
  static HWY_NOINLINE void add_products(const InputBlock& block, const Strip& HWY_RESTRICT strip,
                                        const std::uint8_t* ahead, Totals& totals) {
    Sums sums[kGroup][2];
    for (auto& pair : sums) std::copy_n(strip.starts, 2, pair);
    HWY_ASSUME(strip.length > 0);
    HWY_UNROLL(1)
    for (std::size_t quad = 0; quad < strip.length; ++quad) {
      if constexpr (kBlock == kLongBlock) hwy::Prefetch(ahead + kAhead * quad);
      const auto left = strip.weights(0, quad);
      const auto right = strip.weights(1, quad);
      HWY_UNROLL(14)
      for (std::size_t row = 0; row < kGroup; ++row) {
        std::int32_t four = 0;
        std::memcpy(&four, &block.values[row][4 * quad], 4);
        const auto inputs = hn::BitCast(kInputs, hn::Set(kWords, four));
        sums[row][0] = accumulate(inputs, left, sums[row][0]);
        sums[row][1] = accumulate(inputs, right, sums[row][1]);
      }
    }
    if constexpr (kBlock == kShortBlock) hwy::Prefetch(ahead);
    HWY_UNROLL(28)
    for (std::size_t i = 0; i < 2 * kGroup; ++i) {
      const Vector steps = hn::Mul(strip.steps[i % 2], hn::Set(kFloats, block.steps[i / 2]));
      totals[i] = hn::MulAdd(hn::ConvertTo(kFloats, widen(sums[i / 2][i % 2])), steps, totals[i]);
    }
  }

  // As many as `out` has room for.
  static HWY_INLINE void store(const Totals& totals, Rows<float> out) {
    for (std::size_t row = 0; row < std::min(kGroup, out.count); ++row) {
      if (out.width >= 2 * kLanes) {
        hn::StoreU(totals[2 * row], kFloats, out[row]);
        hn::StoreU(totals[2 * row + 1], kFloats, out[row] + kLanes);
      } else {
        hn::StoreN(totals[2 * row], kFloats, out[row], out.width);
        if (out.width > kLanes) {
          hn::StoreN(totals[2 * row + 1], kFloats, out[row] + kLanes, out.width - kLanes);
        }
      }
    }
  }

  static void multiply(Rows<const float> x, const Layer& layer, Rows<float> out) {
    if (layer.packed.size() != packed_size(out.width, x.width)) {
      throw Error(About("a linear layer"), "the weights are not for {} inputs and {} outputs",
                  x.width, out.width);
    }
    const auto inputs = pack_inputs(x);
    std::vector<float> offsets(layer.bias.begin(), layer.bias.end());
    offsets.resize(out.width + 2 * kLanes);
    std::vector<Strip> strips(parts(x.width, kBlock));
    const std::size_t length = kBlock == kLongBlock ? kTurn * parts(x.width, kTurn) : x.width;
    for (std::size_t i = 0; i < strips.size(); ++i) {
      strips[i].length = parts(std::min(kBlock, length - i * kBlock), 4);
    }
    constexpr std::size_t kStride = kBlock == kLongBlock ? kAhead * kBlock / 4 : 64;
    for (std::size_t output = 0; output < out.width; output += 2 * kLanes) {
      load_strips(reinterpret_cast<const WeightBlock*>(layer.packed.data()), output, strips);
      const InputBlock* block = inputs.get();
      std::size_t ahead = (output + 2 * kLanes) / kPanel * strips.size() * sizeof(WeightBlock);
      for (std::size_t first = 0; first < x.count; first += kGroup) {
        Totals totals;
        for (std::size_t i = 0; i < 2 * kGroup; ++i) {
          totals[i] = hn::LoadU(kFloats, &offsets[output + i % 2 * kLanes]);
        }
        for (const Strip& strip : strips) {
          ahead = std::min(ahead, layer.packed.size() - kStride);
          add_products(*block++, strip, &layer.packed[ahead], totals);
          ahead += kStride;
        }
        if (layer.activation != Activation::none) activate(totals, layer.activation);
        store(totals, {out[first] + output, out.count - first, out.width - output, out.stride});
      }
    }
  }
};

using ShortProducts = Products<kShortBlock, 6>;
using LongProducts = std::conditional_t<kHasLongBlocks, Products<kLongBlock, 14>, ShortProducts>;

Blocks quickest_blocks() { return kHasLongBlocks ? Blocks::long_ones : Blocks::short_ones; }

Bytes pack_weights(Rows<const float> weights, Blocks blocks) {
  return blocks == Blocks::long_ones ? LongProducts::pack_weights(weights)
                                     : ShortProducts::pack_weights(weights);
}

void multiply(Rows<const float> x, const Layer& layer, Rows<float> out) {
  if (layer.blocks == Blocks::long_ones) {
    LongProducts::multiply(x, layer, out);
  } else {
    ShortProducts::multiply(x, layer, out);
  }
}

// Each lane has a column, so nothing crosses lanes.
Bytes pack_columns(Rows<const float> weights) {
  const std::size_t blocks = parts(weights.count, kShortBlock);
  Bytes packed(ShortProducts::packed_size(weights.width, weights.count));
  auto* panels = reinterpret_cast<ShortProducts::WeightBlock*>(packed.data());
  for (std::size_t column = 0; column < weights.width; column += kLanes) {
    for (std::size_t number = 0; number < blocks; ++number) {
      const auto load = [&](std::size_t i) HWY_ATTR {
        const std::size_t row = number * kShortBlock + i;
        return row < weights.count
                   ? hn::LoadN(kFloats, weights[row] + column, weights.width - column)
                   : hn::Zero(kFloats);
      };
      Extent halves[2] = {{hn::Zero(kFloats), hn::Zero(kFloats)}, halves[0]};
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < kShortBlock; ++i) halves[i / 2 % 2].add(load(i));
      const Vector step = hn::Max(halves[0].steps(kOfWeights), halves[1].steps(kOfWeights));
      const Vector scale = hn::Div(hn::Set(kFloats, 1), step);

      auto& block = panels[column / kPanel * blocks + number];
      hn::StoreU(step, kFloats, &block.steps[column % kPanel]);
      for (std::size_t quad = 0; quad < kShortBlock / 4; ++quad) {
        auto four = hn::Zero(kBits);
        for (std::size_t i = 0; i < 4; ++i) {
          four = hn::Or(hn::ShiftRight<8>(four),
                        hn::ShiftLeft<24>(rounded(load(4 * quad + i), scale)));
        }
        hn::StoreU(hn::BitCast(kBytes, four), kBytes, block.quads[quad][column % kPanel]);
      }
    }
  }
  return packed;
}

}  // namespace quadrat::embedding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::embedding {

HWY_EXPORT(quickest_blocks);
HWY_EXPORT(pack_weights);
HWY_EXPORT(pack_columns);
HWY_EXPORT(multiply);

Blocks quickest_blocks() { return HWY_DYNAMIC_DISPATCH(quickest_blocks)(); }

Bytes pack_weights(Rows<const float> weights, Blocks blocks) {
  return HWY_DYNAMIC_DISPATCH(pack_weights)(weights, blocks);
}

Bytes pack_columns(Rows<const float> weights) {
  return HWY_DYNAMIC_DISPATCH(pack_columns)(weights);
}

void multiply(Rows<const float> x, const Layer& layer, Rows<float> out) {
  HWY_DYNAMIC_DISPATCH(multiply)(x, layer, out);
}

}  // namespace quadrat::embedding
#endif
