#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "worker/embedding/tensor.h"

namespace quadrat::embedding {

// The name of a value in a graph. An empty one leaves out an optional input.
using Value = std::string;

// An ONNX graph of opset 20, as plain data. Each method adds something and returns its value.
struct Graph {
  using Attributes = std::map<std::string, std::variant<std::int64_t, float, std::string, Shape>>;

  struct Port {
    Value name;
    Element element;
    Shape shape;  // -1 leaves a length open
  };
  struct Constant : Port {
    SharedBytes data;
    bool is_mapped;  // if so, it is used where it lies
  };
  struct Node {
    std::string kind;  // with its domain, unless that is ONNX's: "com.microsoft.QuickGelu"
    std::vector<Value> inputs;
    Value output;
    Attributes attributes;
  };

  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<Constant> constants;
  std::vector<Node> nodes;

  Value input(Port port);
  void output(Value name, const Value& floats, Shape shape);
  Value op(std::string kind, std::vector<Value> operands, Attributes attributes = {});

  Value floats(std::vector<float> values, Shape shape);
  Value integers(Shape values);
  Value mapped(Element element, Shape shape, SharedBytes data);
};

}  // namespace quadrat::embedding
