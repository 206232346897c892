#pragma once

// A checkpoint's linear layers, in each arithmetic.

#include <string>

#include "worker/embedding/graph.h"
#include "worker/embedding/products.h"
#include "worker/embedding/safetensors.h"

namespace quadrat::embedding {

enum class Arithmetic {
  floats,
  int8,        // quadrat's own operators, on weights that workers share
  quick_int8,  // the same, in the processor's quickest_blocks
};

struct Checkpoint {
  Safetensors tensors;
  std::string hash;
  Arithmetic arithmetic;
};

struct Linear {
  std::string layer;  // what precedes "weight" and "bias" in its tensors' names
  std::int64_t inputs;
  std::int64_t outputs;
  std::string gains;  // a tensor that multiplies the outputs, if any
  bool has_bias = true;
  Activation activation = Activation::none;
};

Value add_linear(Graph& graph, const Checkpoint& checkpoint, const Value& x, const Linear& spec);

}  // namespace quadrat::embedding
