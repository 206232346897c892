#pragma once

// quadrat's own 8-bit operators, as ONNX Runtime calls them. Tokens have the shape [1, count,
// width].
//
//   Linear(tokens, packed weights, bias), with the attributes `blocks` and `activation`: see
//     products.h
//   Norm(tokens, gains, bias), with the attribute `epsilon`: see norm.h
//   Attention(queries, keys, values), with the attribute `num_heads`: see attention.h

#include "worker/embedding/runtime.h"

namespace quadrat::embedding {

// The domain "quadrat".
Ort::CustomOpDomain& own_operators();

}  // namespace quadrat::embedding
