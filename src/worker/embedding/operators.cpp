#include "worker/embedding/operators.h"

#include <core/session/onnxruntime_lite_custom_op.h>

#include "worker/embedding/attention.h"
#include "worker/embedding/products.h"

namespace quadrat::embedding {
namespace {

using Floats = Ort::Custom::Tensor<float>;

Rows<const float> rows_of(const Floats& tokens) {
  const Shape& shape = tokens.Shape();
  return {tokens.Data(), static_cast<std::size_t>(shape.at(1)),
          static_cast<std::size_t>(shape.at(2))};
}

Rows<float> allocate(Floats& tokens, std::int64_t count, std::int64_t width) {
  return {tokens.Allocate({1, count, width}), static_cast<std::size_t>(count),
          static_cast<std::size_t>(width)};
}

template <class T>
std::span<const T> values_of(const Ort::Custom::Tensor<T>& tensor) {
  return {tensor.Data(), static_cast<std::size_t>(tensor.NumberOfElement())};
}

// NOLINTBEGIN(readability-make-member-function-const): ONNX Runtime takes no const method
struct Linear {
  Linear(const OrtApi*, const OrtKernelInfo* info)
      : activation(static_cast<Activation>(
            Ort::ConstKernelInfo(info).GetAttribute<std::int64_t>("activation"))) {}

  void Compute(const Floats& x, const Ort::Custom::Tensor<std::uint8_t>& weights,
               const Floats& bias, Floats& out) {
    multiply(rows_of(x), values_of(weights), allocate(out, x.Shape().at(1), bias.NumberOfElement()),
             values_of(bias), activation);
  }

  Activation activation;
};

struct Attention {
  Attention(const OrtApi*, const OrtKernelInfo* info)
      : heads(Ort::ConstKernelInfo(info).GetAttribute<std::int64_t>("num_heads")) {}

  void Compute(const Floats& queries, const Floats& keys, const Floats& values, Floats& out) {
    attend(rows_of(queries), rows_of(keys), rows_of(values), heads,
           allocate(out, queries.Shape().at(1), queries.Shape().at(2)));
  }

  std::size_t heads;
};
// NOLINTEND(readability-make-member-function-const)

// ONNX Runtime refers to these for as long as any session lasts.
struct Operators {
  Ort::Custom::OrtLiteCustomStruct<Linear> linear{"Linear", "CPUExecutionProvider"};
  Ort::Custom::OrtLiteCustomStruct<Attention> attention{"Attention", "CPUExecutionProvider"};
  Ort::CustomOpDomain domain{"quadrat"};

  Operators() {
    domain.Add(&linear);
    domain.Add(&attention);
  }
};

}  // namespace

Ort::CustomOpDomain& own_operators() {
  static Operators operators;
  return operators.domain;
}

}  // namespace quadrat::embedding
