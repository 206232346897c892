#include "worker/embedding/runtime.h"

#include <algorithm>

#include "worker/embedding/operators.h"

namespace quadrat::embedding {
namespace {

const Ort::Env& environment() {
  static const Ort::Env instance = [] {
    Ort::Env made(ORT_LOGGING_LEVEL_ERROR, "quadrat");
    made.DisableTelemetryEvents();
    return made;
  }();
  return instance;
}

Ort::SessionOptions session_options() {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  return options;
}

ONNXTensorElementDataType type_of(Element element) {
  return static_cast<ONNXTensorElementDataType>(element);
}

std::vector<Ort::ValueInfo> describe(const std::vector<Graph::Port>& ports) {
  std::vector<Ort::ValueInfo> described;
  for (const auto& [name, element, shape] : ports) {
    const std::vector<std::string> open_names(shape.size());
    const Ort::TensorTypeAndShapeInfo tensor(type_of(element), shape, &open_names);
    described.emplace_back(name, Ort::TypeInfo::CreateTensorInfo(tensor.GetConst()).GetConst());
  }
  return described;
}

struct MakeAttribute {
  const char* name;

  Ort::OpAttr operator()(std::int64_t value) const { return {name, &value, 1, ORT_OP_ATTR_INT}; }
  Ort::OpAttr operator()(float value) const { return {name, &value, 1, ORT_OP_ATTR_FLOAT}; }
  Ort::OpAttr operator()(const std::string& text) const {
    return {name, text.data(), static_cast<int>(text.size()), ORT_OP_ATTR_STRING};
  }
  Ort::OpAttr operator()(const Shape& values) const {
    return {name, values.data(), static_cast<int>(values.size()), ORT_OP_ATTR_INTS};
  }
};

void add_node(const Graph::Node& node, Ort::Graph& graph) {
  std::vector<Ort::OpAttr> attributes;
  for (const auto& [name, value] : node.attributes) {
    attributes.push_back(std::visit(MakeAttribute{name.c_str()}, value));
  }
  const std::size_t dot = node.kind.rfind('.');
  const std::string domain = dot == std::string::npos ? "" : node.kind.substr(0, dot);
  Ort::Node made(node.kind.substr(dot + 1), domain, node.output, node.inputs, {node.output},
                 attributes);
  graph.AddNode(made);
}

// Lets go of the data once it has been copied.
void add_constant(Graph::Constant& constant, Ort::Graph& graph) {
  constexpr std::size_t kLeastExternal = 128;  // bytes; ONNX Runtime refuses fewer
  const auto bytes = constant.data.bytes;
  const bool stays = constant.is_mapped && bytes.size() >= kLeastExternal;
  Ort::Value tensor =
      stays ? Ort::Value::CreateTensor(Ort::AllocatorWithDefaultOptions().GetInfo(),
                                       const_cast<std::byte*>(bytes.data()), bytes.size(),
                                       constant.shape.data(), constant.shape.size(),
                                       type_of(constant.element))
            : copied_tensor(constant.element, constant.shape, bytes);
  graph.AddInitializer(constant.name, tensor, stays);
  if (!stays) constant.data = {};
}

}  // namespace

Ort::Session open_session(const std::filesystem::path& onnx_file) {
  const Ort::Env& runtime = environment();  // which must come before all else
  return {runtime, onnx_file.c_str(), session_options()};
}

Ort::Session open_session(Graph& graph) {
  const Ort::Env& runtime = environment();
  Ort::Graph body;
  auto inputs = describe(graph.inputs);
  auto outputs = describe(graph.outputs);
  body.SetInputs(inputs);
  body.SetOutputs(outputs);
  for (Graph::Constant& constant : graph.constants) add_constant(constant, body);
  for (const Graph::Node& node : graph.nodes) add_node(node, body);
  Ort::Model model({{"", 20}, {"com.microsoft", 1}});
  model.AddGraph(body);

  // A session made straight from an Ort::Model ignores custom operators. So this edits an empty
  // ONNX file, which says in protobuf: ir_version 9, graph {}, opset_import {version 20}.
  constexpr std::uint8_t kEmptyModel[] = {0x08, 9, 0x3A, 0, 0x42, 2, 0x10, 20};
  Ort::SessionOptions options = session_options();
  options.Add(own_operators());
  auto session =
      Ort::Session::CreateModelEditorSession(runtime, kEmptyModel, sizeof kEmptyModel, options);
  session.FinalizeModelEditorSession(model, options);
  return session;
}

Ort::Value copied_tensor(Element element, const Shape& shape, std::span<const std::byte> bytes) {
  auto tensor = Ort::Value::CreateTensor(Ort::AllocatorWithDefaultOptions(), shape.data(),
                                         shape.size(), type_of(element));
  std::ranges::copy(bytes, static_cast<std::byte*>(tensor.GetTensorMutableRawData()));
  return tensor;
}

}  // namespace quadrat::embedding
