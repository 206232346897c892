#pragma once

#include "worker/embedding/products.h"

namespace quadrat::embedding {

// Ba et al., "Layer Normalization", of each row. ONNX Runtime's is not vectorised.
void normalise(Rows<const float> x, std::span<const float> gains, std::span<const float> bias,
               float epsilon, Rows<float> out);

}  // namespace quadrat::embedding
