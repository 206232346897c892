#include "worker/embedding/network.h"

#include <algorithm>
#include <cerrno>
#include <numeric>

#include "quadrat/base/error.h"
#include "worker/embedding/runtime.h"

namespace quadrat::embedding {
namespace {

constexpr std::int64_t kLongestAxis = 4096;  // of an input

enum class Role { pixels, ids, mask, positions };

struct Input {
  std::string name;
  Role role;
  ONNXTensorElementDataType type;
  Shape shape;

  int length(std::size_t axis) const {
    return static_cast<int>(std::max<std::int64_t>(shape[axis], 0));
  }
};

std::optional<Role> role_of(const std::string& name, ONNXTensorElementDataType type,
                            const Shape& shape) {
  if (type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT && shape.size() == 4) {
    return shape[1] == 3 || shape[1] < 0 ? std::optional(Role::pixels) : std::nullopt;
  }
  const bool is_integer =
      type == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64 || type == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32;
  if (!is_integer || shape.size() != 2 || name == "token_type_ids") return std::nullopt;
  if (name == "attention_mask") return Role::mask;
  return name == "position_ids" ? Role::positions : Role::ids;
}

Ort::Value tensor_for(const Input& input, const Inputs& inputs) {
  const auto tensor = [&](const Shape& shape, const auto& values) {
    return copied_tensor(static_cast<Element>(input.type), shape, std::as_bytes(std::span(values)));
  };
  if (input.role == Role::pixels) {
    return tensor({1, 3, inputs.size.height, inputs.size.width}, inputs.pixels);
  }
  std::vector<std::int64_t> values = input.role == Role::mask ? inputs.mask : inputs.ids;
  if (input.role == Role::positions) std::iota(values.begin(), values.end(), 0);
  const Shape shape{1, std::ssize(values)};
  if (input.type == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64) return tensor(shape, values);
  return tensor(shape, std::vector<std::int32_t>(values.begin(), values.end()));
}

std::vector<const char*> pointers_to(const std::vector<std::string>& names) {
  std::vector<const char*> pointers(names.size());
  std::ranges::transform(names, pointers.begin(), [](const auto& name) { return name.c_str(); });
  return pointers;
}

}  // namespace

struct Network::State {
  std::filesystem::path path;
  Graph graph;  // of a checkpoint; it keeps the weights mapped
  Ort::Session session{nullptr};
  std::vector<std::string> input_names;
  std::vector<std::string> output_names;
  std::vector<Input> inputs;

  auto naming_errors(const auto& action) const {
    errno = 0;
    try {
      return action();
    } catch (const Ort::Exception& error) {
      // A lack of memory is not the fault of any file. ONNX Runtime has no code for it, but it
      // allocates on this thread.
      if (errno == ENOMEM) throw std::bad_alloc();
      throw Error(About(path), "{}", error.what());
    }
  }

  void adopt(Ort::Session opened) {
    session = std::move(opened);
    input_names = session.GetInputNames();
    output_names = session.GetOutputNames();
    for (const std::string& name : input_names) {
      const Ort::TypeInfo type = session.GetInputTypeInfo(inputs.size());
      const auto tensor = type.GetTensorTypeAndShapeInfo();
      const auto role = type.GetONNXType() == ONNX_TYPE_TENSOR
                            ? role_of(name, tensor.GetElementType(), tensor.GetShape())
                            : std::nullopt;
      if (!role) {
        throw Error(About(path),
                    "its input '{}' is neither CLIP-like text nor floats of shape [1, 3, h, w]",
                    name);
      }
      if (std::ranges::max(tensor.GetShape()) > kLongestAxis) {
        throw Error(About(path), "its input '{}' has a side longer than {}", name, kLongestAxis);
      }
      inputs.push_back({name, *role, tensor.GetElementType(), tensor.GetShape()});
    }
  }

  const Input* find(Role role) const {
    const auto found = std::ranges::find(inputs, role, &Input::role);
    return found == inputs.end() ? nullptr : &*found;
  }
};

Network::Network(const std::filesystem::path& onnx_file)
    : state_(std::make_shared<State>(State{onnx_file})) {
  state_->naming_errors([&] { state_->adopt(open_session(onnx_file)); });
}

Network::Network(const std::filesystem::path& checkpoint, Graph graph)
    : state_(std::make_shared<State>(State{checkpoint, std::move(graph)})) {
  state_->naming_errors([&] { state_->adopt(open_session(state_->graph)); });
}

const std::filesystem::path& Network::path() const { return state_->path; }

std::optional<Size> Network::picture_size() const {
  const Input* input = state_->find(Role::pixels);
  if (input == nullptr) return std::nullopt;
  return Size{input->length(3), input->length(2)};
}

std::optional<int> Network::text_length() const {
  const Input* input = state_->find(Role::ids);
  return input != nullptr ? std::optional(input->length(1)) : std::nullopt;
}

std::vector<Tensor> Network::run(Inputs inputs) const {
  if (inputs.pixels.empty()) inputs.pixels.resize(3 * inputs.size.area());
  if (inputs.ids.empty()) inputs.ids.resize(std::max(text_length().value_or(0), 1));
  inputs.mask.resize(inputs.ids.size(), 1);

  return state_->naming_errors([&] {
    std::vector<Ort::Value> values;
    for (const Input& input : state_->inputs) values.push_back(tensor_for(input, inputs));
    const auto& names = state_->output_names;
    const std::vector<Ort::Value> results =
        state_->session.Run(Ort::RunOptions(nullptr), pointers_to(state_->input_names).data(),
                            values.data(), values.size(), pointers_to(names).data(), names.size());
    std::vector<Tensor> outputs;
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (!results[i].IsTensor()) continue;
      const auto info = results[i].GetTensorTypeAndShapeInfo();
      if (info.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) continue;
      if (info.GetElementCount() == 0) continue;
      const auto* data = results[i].GetTensorData<float>();
      outputs.push_back({names[i], info.GetShape(), {data, data + info.GetElementCount()}});
    }
    return outputs;
  });
}

}  // namespace quadrat::embedding
