#pragma once

// ONNX Runtime, for the two files that call it.

#include <core/session/onnxruntime_cxx_api.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace quadrat::embedding {

// A copy of `values`, of which there must be as many as `shape` holds.
template <class T>
Ort::Value tensor_of(std::span<const T> values, const std::vector<std::int64_t>& shape) {
  auto tensor =
      Ort::Value::CreateTensor<T>(Ort::AllocatorWithDefaultOptions(), shape.data(), shape.size());
  std::ranges::copy(values, tensor.template GetTensorMutableData<T>());
  return tensor;
}

}  // namespace quadrat::embedding
