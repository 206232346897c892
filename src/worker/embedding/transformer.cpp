#include "worker/embedding/transformer.h"

#include <fmt/format.h>

#include <stdexcept>

namespace quadrat::embedding {
namespace {

constexpr std::int64_t kMostPatches = 1 << 14;

}  // namespace

Value Transformer::stored(const std::string& name, const Shape& shape) {
  return graph.floats(checkpoint.tensors.read(name, shape), shape);
}

Value Transformer::embed_patches(Size picture, const std::string& layer, bool has_bias) {
  const std::int64_t count = (picture.width / tower.patch) * (picture.height / tower.patch);
  if (count < 1 || count > kMostPatches) {
    throw std::domain_error(
        fmt::format("a picture has {} patches, not from 1 to {}", count, kMostPatches));
  }
  std::vector<Value> operands{
      graph.input({"pixel_values", Element::float32, {1, 3, picture.height, picture.width}}),
      stored(layer + "weight", {tower.width, 3, tower.patch, tower.patch})};
  if (has_bias) operands.push_back(stored(layer + "bias", {tower.width}));
  return graph.op("Conv", operands, {{"strides", Shape{tower.patch, tower.patch}}});
}

Value Transformer::as_tokens(const Value& map) {
  const Value flat = graph.op("Reshape", {map, graph.integers({1, tower.width, -1})});
  return graph.op("Transpose", {flat}, {{"perm", Shape{0, 2, 1}}});
}

Value Transformer::embed_words(const Value& ids, const std::string& layer) {
  const auto& [element, shape, data] =
      checkpoint.tensors.find(layer + "weight", {tower.words, tower.width});
  const Value rows = graph.op("Gather", {graph.mapped(element, shape, data), ids});
  return graph.op("Cast", {rows}, {{"to", static_cast<std::int64_t>(Element::float32)}});
}

Value Transformer::token(const Value& x, std::int64_t position) {
  return graph.op("Gather", {x, graph.integers({position})}, {{"axis", 1}});
}

Value Transformer::norm(const Value& x, const std::string& layer) {
  return graph.op(
      checkpoint.arithmetic == Arithmetic::floats ? "LayerNormalization" : "quadrat.Norm",
      {x, stored(layer + "weight", {tower.width}), stored(layer + "bias", {tower.width})},
      {{"epsilon", tower.epsilon}});
}

Value Transformer::linear(const Value& x, const Linear& spec) {
  return add_linear(graph, checkpoint, x, spec);
}

Value Transformer::attention(const Value& queries, const Value& keys, const Value& values) {
  if (checkpoint.arithmetic != Arithmetic::floats && !tower.is_causal) {
    return graph.op("quadrat.Attention", {queries, keys, values}, {{"num_heads", tower.heads}});
  }
  return graph.op("com.microsoft.MultiHeadAttention", {queries, keys, values},
                  {{"num_heads", tower.heads}, {"unidirectional", tower.is_causal ? 1 : 0}});
}

Value Transformer::mlp(const Value& x, const std::string& prefix, const std::string& gains) {
  Linear expand{prefix + "mlp.fc1.", tower.width, tower.hidden};
  expand.activation = tower.activation;
  return linear(linear(x, expand), {prefix + "mlp.fc2.", tower.hidden, tower.width, gains});
}

Value Transformer::block(const Value& x, const std::string& prefix, const BlockNames& names) {
  const auto gains = [&](int half) { return names.gains[half] ? prefix + names.gains[half] : ""; };
  const Value normal = norm(x, prefix + names.norms[0]);
  const auto project = [&](const char* layer) {
    return linear(normal, {prefix + layer, tower.width, tower.width});
  };
  const Value mixed = attention(project(names.query), project(names.key), project(names.value));
  const Value y = graph.op(
      "Add", {x, linear(mixed, {prefix + names.mixer, tower.width, tower.width, gains(0)})});
  return graph.op("Add", {y, mlp(norm(y, prefix + names.norms[1]), prefix, gains(1))});
}

Value Transformer::encoder(Value x, const std::string& prefix, const BlockNames& names) {
  for (int i = 0; i < tower.layers; ++i) x = block(x, fmt::format("{}{}.", prefix, i), names);
  return x;
}

void Transformer::output_embedding(const std::string& name, const Value& x, std::int64_t width) {
  graph.output(name, graph.op("Flatten", {x}), {1, width});
}

}  // namespace quadrat::embedding
