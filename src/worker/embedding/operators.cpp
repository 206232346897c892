#include "worker/embedding/operators.h"

#include <core/session/onnxruntime_lite_custom_op.h>

#include "worker/embedding/attention.h"
#include "worker/embedding/norm.h"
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

template <class T>
T attribute(const OrtKernelInfo* info, const char* name) {
  using Stored = std::conditional_t<std::is_same_v<T, float>, float, std::int64_t>;
  return static_cast<T>(Ort::ConstKernelInfo(info).GetAttribute<Stored>(name));
}

// NOLINTBEGIN(readability-make-member-function-const): ONNX Runtime takes no const method
struct Linear {
  Linear(const OrtApi*, const OrtKernelInfo* info)
      : blocks(attribute<Blocks>(info, "blocks")),
        activation(attribute<Activation>(info, "activation")) {}

  void Compute(const Floats& x, const Ort::Custom::Tensor<std::uint8_t>& weights,
               const Floats& bias, Floats& out) {
    multiply(rows_of(x), {values_of(weights), blocks, values_of(bias), activation},
             allocate(out, x.Shape().at(1), bias.NumberOfElement()));
  }

  Blocks blocks;
  Activation activation;
};

struct Norm {
  Norm(const OrtApi*, const OrtKernelInfo* info) : epsilon(attribute<float>(info, "epsilon")) {}

  void Compute(const Floats& x, const Floats& gains, const Floats& bias, Floats& out) {
    normalise(rows_of(x), values_of(gains), values_of(bias), epsilon,
              allocate(out, x.Shape().at(1), x.Shape().at(2)));
  }

  float epsilon;
};

struct Attention {
  Attention(const OrtApi*, const OrtKernelInfo* info)
      : heads(attribute<std::size_t>(info, "num_heads")) {}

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
  Ort::Custom::OrtLiteCustomStruct<Norm> norm{"Norm", "CPUExecutionProvider"};
  Ort::CustomOpDomain domain{"quadrat"};

  Operators() {
    domain.Add(&linear);
    domain.Add(&norm);
    domain.Add(&attention);
  }
};

}  // namespace

Ort::CustomOpDomain& own_operators() {
  static Operators operators;
  return operators.domain;
}

}  // namespace quadrat::embedding
