#pragma once

#include <filesystem>

#include "quadrat/base/image.h"
#include "quadrat/embedding/runtime.h"

namespace quadrat::embedding {

// The network of Oquab et al., "DINOv2: Learning Robust Visual Features without Supervision",
// from the publisher's safetensors file and the config.json beside it: the publisher has no ONNX
// file. It maps `pixel_values` of the given size to `last_hidden_state`.
Ort::Model dinov2_graph(const std::filesystem::path& checkpoint, Size size, bool int8);

}  // namespace quadrat::embedding
