#pragma once

// Matrix products in 8 bits.
//
// Each row of either factor is cut into blocks, and each block is rounded to integers with a step
// of its own. A transformer has a few huge activations, and there are two ways to keep those from
// blurring the rest.
//
// Short blocks have 64 values. Without VNNI, x86 multiplies bytes into 16-bit sums, and widening
// those costs as much again. So the steps also bound the Euclidean length of the 32 integers that
// meet in one sum. By Cauchy-Schwarz their dot product fits in 16 bits, and is widened once instead
// of 16 times.
//
// With VNNI, applying so many steps takes a fifth of the time. Long blocks have 768 values, and are
// first turned by a Hadamard matrix, which changes no product but spreads a huge value over 16
// (Ashkboos et al., "QuaRot").

#include <cstddef>
#include <span>

#include "quadrat/base/image.h"

namespace quadrat::embedding {

// Rows of a matrix, `stride` values apart.
template <class T>
struct Rows {
  T* first;
  std::size_t count;
  std::size_t width;
  std::size_t stride = width;

  T* operator[](std::size_t row) const { return first + row * stride; }
};

// In 8 bits, GELU and its tanh form are one: they differ by less than the rounding does.
enum class Activation { none, gelu, gelu_tanh, quick_gelu };

enum class Blocks { short_ones, long_ones };

// Long blocks may be used only if this gives them.
Blocks quickest_blocks();

// Changes whenever the bytes that pack_weights gives do.
inline constexpr int kPackingVersion = 1;

// Rounds one row of weights for each output, and lays them out for `multiply`.
Bytes pack_weights(Rows<const float> weights, Blocks blocks = Blocks::short_ones);

// The same in short blocks, from one column for each output.
Bytes pack_columns(Rows<const float> weights);

struct Layer {
  std::span<const std::uint8_t> packed;
  Blocks blocks = Blocks::short_ones;  // as it was packed
  std::span<const float> bias;         // may be empty
  Activation activation = Activation::none;
};

// out[i][j] = activation(x[i] · weights[j] + bias[j]). Throws Error unless the layer is the size of
// out.width rows of x.width weights.
void multiply(Rows<const float> x, const Layer& layer, Rows<float> out);

}  // namespace quadrat::embedding
