#include "worker/embedding/graph.h"

#include <utility>

namespace quadrat::embedding {
namespace {

Value add_constant(Graph& graph, Element element, Shape shape, SharedBytes data, bool is_mapped) {
  Value name = "constant" + std::to_string(graph.constants.size());
  graph.constants.push_back({{name, element, std::move(shape)}, std::move(data), is_mapped});
  return name;
}

template <class T>
SharedBytes shared(std::vector<T> values) {
  const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
  return {std::as_bytes(std::span(*owner)), owner};
}

}  // namespace

Value Graph::input(Port port) { return inputs.emplace_back(std::move(port)).name; }

void Graph::output(Value name, const Value& floats, Shape shape) {
  nodes.push_back({"Identity", {floats}, name});
  outputs.push_back({std::move(name), Element::float32, std::move(shape)});
}

Value Graph::op(std::string kind, std::vector<Value> operands, Attributes attributes) {
  Value name = "value" + std::to_string(nodes.size());
  nodes.push_back({std::move(kind), std::move(operands), name, std::move(attributes)});
  return name;
}

Value Graph::floats(std::vector<float> values, Shape shape) {
  return add_constant(*this, Element::float32, std::move(shape), shared(std::move(values)), false);
}

Value Graph::integers(Shape values) {
  Shape shape{std::ssize(values)};
  return add_constant(*this, Element::int64, std::move(shape), shared(std::move(values)), false);
}

Value Graph::mapped(Element element, Shape shape, SharedBytes data) {
  return add_constant(*this, element, std::move(shape), std::move(data), true);
}

}  // namespace quadrat::embedding
