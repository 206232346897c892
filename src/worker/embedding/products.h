#pragma once

// Matrix products in 8 bits.
//
// Each row of either factor is cut into blocks of 64 values, and each block is rounded to integers
// with a step of its own, so a transformer's few huge activations blur only their own blocks.
//
// Without VNNI, x86 multiplies bytes into 16-bit sums, and widening those costs as much again. So
// the steps also bound the Euclidean length of the 32 integers that meet in one sum. By
// Cauchy-Schwarz their dot product fits in 16 bits, and is widened once instead of 16 times. The
// integer sums are exact, and so the same on every processor.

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

// Changes whenever the bytes that pack_weights gives do.
inline constexpr int kPackingVersion = 1;

// Rounds one row of weights for each output, and lays them out for `multiply`.
Bytes pack_weights(Rows<const float> weights);

// out[i][j] = activation(x[i] · weights[j] + bias[j]). `bias` may be empty. Throws Error unless
// `packed` is the size of out.width rows of x.width weights.
void multiply(Rows<const float> x, std::span<const std::uint8_t> packed, Rows<float> out,
              std::span<const float> bias = {}, Activation activation = Activation::none);

}  // namespace quadrat::embedding
