#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace quadrat::embedding {

using Shape = std::vector<std::int64_t>;

// Numbered as in ONNX.
enum class Element { float32 = 1, uint8 = 2, int64 = 7, float16 = 10, bfloat16 = 16 };

// Usually part of a mapped file, whose pages all workers share.
struct SharedBytes {
  std::span<const std::byte> bytes;
  std::shared_ptr<const void> owner;
};

// An output of a network.
struct Tensor {
  std::string name;
  Shape shape;
  std::vector<float> values;
};

}  // namespace quadrat::embedding
