#include "worker/embedding/linear.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "worker/embedding/prepared.h"

namespace quadrat::embedding {
namespace {

class Builder {
 public:
  Builder(Graph& graph, const Checkpoint& checkpoint, const Linear& spec)
      : graph_(graph), checkpoint_(checkpoint), spec_(spec) {
    const Safetensors& tensors = checkpoint.tensors;
    tensors.find(spec.layer + "weight", {spec.outputs, spec.inputs});  // vouches for the sizes
    gains_ = spec.gains.empty() ? std::vector<float>(spec.outputs, 1)
                                : tensors.read(spec.gains, {spec.outputs});
    std::vector<float> bias = spec.has_bias ? tensors.read(spec.layer + "bias", {spec.outputs})
                                            : std::vector<float>(spec.outputs);
    std::ranges::transform(bias, gains_, bias.begin(), std::multiplies());
    bias_ = graph.floats(std::move(bias), {spec.outputs});
  }

  Value in_floats(const Value& x) const {
    const Value weights = graph_.floats(transposed(amplified()), {spec_.inputs, spec_.outputs});
    return activate(graph_.op("Add", {graph_.op("MatMul", {x, weights}), bias_}));
  }

  Value in_int8(const Value& x) const {
    const Blocks blocks =
        checkpoint_.arithmetic == Arithmetic::quick_int8 ? quickest_blocks() : Blocks::short_ones;
    const auto name = fmt::format("{}/{}int8-{}{}", checkpoint_.hash, spec_.layer, kPackingVersion,
                                  blocks == Blocks::long_ones ? "-long" : "");
    const SharedBytes packed = prepared(name, [&] {
      return pack_weights({amplified().data(), static_cast<std::size_t>(spec_.outputs),
                           static_cast<std::size_t>(spec_.inputs)},
                          blocks);
    });
    const Value weights = graph_.mapped(Element::uint8, {std::ssize(packed.bytes)}, packed);
    return graph_.op("quadrat.Linear", {x, weights, bias_},
                     {{"blocks", static_cast<std::int64_t>(blocks)},
                      {"activation", static_cast<std::int64_t>(spec_.activation)}});
  }

 private:
  // A row for each output, times that output's gain.
  std::vector<float> amplified() const {
    std::vector<float> matrix =
        checkpoint_.tensors.read(spec_.layer + "weight", {spec_.outputs, spec_.inputs});
    for (std::int64_t out = 0; out < spec_.outputs; ++out) {
      for (float& weight : std::span(matrix).subspan(out * spec_.inputs, spec_.inputs)) {
        weight *= gains_[out];
      }
    }
    return matrix;
  }

  std::vector<float> transposed(const std::vector<float>& matrix) const {
    std::vector<float> result(matrix.size());
    for (std::int64_t out = 0; out < spec_.outputs; ++out) {
      for (std::int64_t in = 0; in < spec_.inputs; ++in) {
        result[in * spec_.outputs + out] = matrix[out * spec_.inputs + in];
      }
    }
    return result;
  }

  Value activate(const Value& x) const {
    switch (spec_.activation) {
      case Activation::gelu:
        return graph_.op("Gelu", {x});
      case Activation::gelu_tanh:
        return graph_.op("Gelu", {x}, {{"approximate", "tanh"}});
      case Activation::quick_gelu:
        return graph_.op("com.microsoft.QuickGelu", {x}, {{"alpha", 1.702F}});
      default:
        return x;
    }
  }

  Graph& graph_;
  const Checkpoint& checkpoint_;
  const Linear& spec_;
  std::vector<float> gains_;
  Value bias_;
};

}  // namespace

Value add_linear(Graph& graph, const Checkpoint& checkpoint, const Value& x, const Linear& spec) {
  const Builder layer(graph, checkpoint, spec);
  return checkpoint.arithmetic == Arithmetic::floats ? layer.in_floats(x) : layer.in_int8(x);
}

}  // namespace quadrat::embedding
