#include "quadrat/embedding/dinov2.h"

#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>

#include "quadrat/base/error.h"
#include "quadrat/base/files.h"
#include "quadrat/base/json.h"
#include "quadrat/embedding/folder.h"

namespace quadrat::embedding {
namespace {

using Shape = std::vector<std::int64_t>;
using Names = std::vector<std::string>;

constexpr const char* kContrib = "com.microsoft";

// Without VNNI, x86 adds two products of a byte and a weight in 16 bits: 2 × 255 × 64 still fits.
constexpr float kLargestInteger = 64;

// A safetensors file: the length of a JSON header, the header, then the tensors.
class Checkpoint {
 public:
  explicit Checkpoint(const std::filesystem::path& path) : path_(path), file_(path) {
    std::uint64_t length = 0;
    if (file_.bytes().size() < sizeof length) fail("is cut short");
    std::memcpy(&length, file_.bytes().data(), sizeof length);
    const auto rest = file_.bytes().subspan(sizeof length);
    if (length > rest.size()) fail("is not a safetensors file");
    header_ = parse_json({reinterpret_cast<const char*>(rest.data()), length}, path.string());
    data_ = rest.subspan(length);
  }

  std::vector<float> read(const std::string& name, const Shape& shape) const {
    if (!header_.contains(name)) fail(fmt::format("has no tensor {}", name));
    const Json& entry = header_[name];
    if (entry.at("dtype") != "F32" || entry.at("shape") != shape) {
      fail(fmt::format("{} is not in 32-bit floats of the shape that config.json implies", name));
    }
    const std::size_t start = entry.at("data_offsets").at(0);
    const std::size_t count =
        std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
    if (start > data_.size() || count > (data_.size() - start) / sizeof(float)) {
      fail("is cut short");
    }
    std::vector<float> values(count);
    std::memcpy(values.data(), data_.data() + start, count * sizeof(float));
    return values;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw Error("{}: {}", path_.string(), cause);
  }

  std::filesystem::path path_;
  MappedFile file_;
  Json header_;
  std::span<const std::byte> data_;
};

Ort::OpAttr attribute(const char* name, std::int64_t value) {
  return {name, &value, 1, ORT_OP_ATTR_INT};
}
Ort::OpAttr attribute(const char* name, const Shape& values) {
  return {name, values.data(), static_cast<int>(values.size()), ORT_OP_ATTR_INTS};
}

std::vector<Ort::ValueInfo> floats_named(const char* name, const Shape& shape) {
  const Ort::TensorTypeAndShapeInfo tensor(ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, shape);
  std::vector<Ort::ValueInfo> one;
  one.emplace_back(name, Ort::TypeInfo::CreateTensorInfo(tensor.GetConst()).GetConst());
  return one;
}

// Each method adds nodes and returns the name of the value that they compute.
class Builder {
 public:
  Builder(const std::filesystem::path& path, bool int8)
      : checkpoint_(path),
        config_(read_config(path.parent_path() / "config.json")),
        width_(config_.value("hidden_size", 768)),
        patch_(std::max(config_.value("patch_size", 14), 1)),
        int8_(int8) {
    if (config_.value("use_swiglu_ffn", false)) {
      throw Error("{}: the giant DINOv2 needs to be exported to ONNX", path.string());
    }
  }

  Ort::Model build(Size size) {
    const std::int64_t rows = size.height / patch_;
    const std::int64_t columns = size.width / patch_;
    auto inputs = floats_named("pixel_values", {1, 3, size.height, size.width});
    graph_.SetInputs(inputs);
    std::string x = tokens(rows, columns);
    for (int i = 0; i < config_.value("num_hidden_layers", 12); ++i) {
      x = block(x, fmt::format("encoder.layer.{}.", i));
    }
    Ort::Node last("Identity", "", "last", {norm(x, "layernorm")}, {"last_hidden_state"});
    graph_.AddNode(last);
    auto outputs = floats_named("last_hidden_state", {1, 1 + rows * columns, width_});
    graph_.SetOutputs(outputs);
    Ort::Model model({{"", 20}, {kContrib, 1}});
    model.AddGraph(graph_);
    return model;
  }

 private:
  template <class... Attributes>
  std::string node(const char* domain, const char* kind, const Names& inputs,
                   Attributes... attributes) {
    std::vector<Ort::OpAttr> list;
    (list.push_back(std::move(attributes)), ...);
    std::string name = fmt::format("value{}", ++count_);
    Ort::Node made(kind, domain, name, inputs, {name}, list);
    graph_.AddNode(made);
    return name;
  }

  template <class... Attributes>
  std::string op(const char* kind, const Names& inputs, Attributes... attributes) {
    return node("", kind, inputs, std::move(attributes)...);
  }

  template <class T>
  std::string constant(const std::vector<T>& values, const Shape& shape) {
    std::string name = fmt::format("constant{}", ++count_);
    Ort::Value tensor = tensor_of<T>(values, shape);
    graph_.AddInitializer(name, tensor, /*data_is_external=*/false);
    return name;
  }

  std::string integers(const Shape& values) { return constant(values, {std::ssize(values)}); }

  std::string stored(const std::string& name, const Shape& shape) {
    return constant(checkpoint_.read(name, shape), shape);
  }

  std::string norm(const std::string& x, const std::string& layer) {
    const float epsilon = config_.value("layer_norm_eps", 1e-6F);
    return op("LayerNormalization",
              {x, stored(layer + ".weight", {width_}), stored(layer + ".bias", {width_})},
              Ort::OpAttr("epsilon", &epsilon, 1, ORT_OP_ATTR_FLOAT));
  }

  // The class token, then the patches. ONNX Runtime resizes the positions once, on loading.
  std::string tokens(std::int64_t rows, std::int64_t columns) {
    const std::int64_t side = config_.value("image_size", 224) / patch_;
    const std::vector<float> positions =
        checkpoint_.read("embeddings.position_embeddings", {1, 1 + side * side, width_});
    const std::string trained = constant(
        std::vector<float>(positions.begin() + width_, positions.end()), {1, side, side, width_});
    const std::string resized = op("Resize",
                                   {op("Transpose", {trained}, attribute("perm", {0, 3, 1, 2})), "",
                                    "", integers({1, width_, rows, columns})},
                                   Ort::OpAttr("mode", "cubic", 5, ORT_OP_ATTR_STRING));

    const std::string layer = "embeddings.patch_embeddings.projection";
    const std::string patches =
        op("Conv",
           {"pixel_values", stored(layer + ".weight", {width_, 3, patch_, patch_}),
            stored(layer + ".bias", {width_})},
           attribute("strides", {patch_, patch_}));
    const std::string flat =
        op("Reshape", {op("Add", {patches, resized}), integers({1, width_, rows * columns})});

    std::vector<float> first = checkpoint_.read("embeddings.cls_token", {1, 1, width_});
    std::ranges::transform(first, positions, first.begin(), std::plus());
    return op(
        "Concat",
        {constant(first, {1, 1, width_}), op("Transpose", {flat}, attribute("perm", {0, 2, 1}))},
        attribute("axis", 1));
  }

  // Each output is multiplied by its gain, if there are any.
  std::string linear(const std::string& x, const std::string& layer, std::int64_t inputs,
                     std::int64_t outputs, std::vector<float> gains = {}) {
    const std::vector<float> weights = checkpoint_.read(layer + ".weight", {outputs, inputs});
    std::vector<float> bias = checkpoint_.read(layer + ".bias", {outputs});
    gains.resize(outputs, 1);
    std::ranges::transform(bias, gains, bias.begin(), std::multiplies());
    const auto transposed = [&]<class T>(std::vector<T> result, const auto& convert) {
      result.resize(weights.size());
      for (std::int64_t out = 0; out < outputs; ++out) {
        for (std::int64_t in = 0; in < inputs; ++in) {
          result[in * outputs + out] = static_cast<T>(convert(weights[out * inputs + in], out));
        }
      }
      return constant(result, {inputs, outputs});
    };
    if (!int8_) {
      const auto scaled = [&](float weight, std::int64_t out) { return weight * gains[out]; };
      const std::string product = op("MatMul", {x, transposed(std::vector<float>(), scaled)});
      return op("Add", {product, constant(bias, {outputs})});
    }

    std::vector<float> steps(outputs);
    for (std::int64_t out = 0; out < outputs; ++out) {
      float largest = 1e-20F;
      for (const float weight : std::span(weights).subspan(out * inputs, inputs)) {
        largest = std::max(largest, std::abs(weight));
      }
      steps[out] = largest / kLargestInteger;
      gains[out] *= steps[out];
    }
    const auto rounded = [&](float weight, std::int64_t out) {
      return weight / steps[out] + std::copysign(0.5F, weight);
    };
    return node(kContrib, "DynamicQuantizeMatMul",
                {x, transposed(std::vector<std::int8_t>(), rounded), constant(gains, {outputs}), "",
                 constant(bias, {outputs})});
  }

  std::string block(const std::string& x, const std::string& layer) {
    const auto gains = [&](const char* name) { return checkpoint_.read(layer + name, {width_}); };
    const std::string normal = norm(x, layer + "norm1");
    const auto part = [&](const char* name) {
      return linear(normal, layer + "attention.attention." + name, width_, width_);
    };
    const std::string mixed =
        node(kContrib, "MultiHeadAttention", {part("query"), part("key"), part("value")},
             attribute("num_heads", config_.value("num_attention_heads", 12)));
    const std::string y = op("Add", {x, linear(mixed, layer + "attention.output.dense", width_,
                                               width_, gains("layer_scale1.lambda1"))});

    const std::int64_t wide = width_ * config_.value("mlp_ratio", 4);
    const std::string hidden =
        op("Gelu", {linear(norm(y, layer + "norm2"), layer + "mlp.fc1", width_, wide)});
    return op("Add",
              {y, linear(hidden, layer + "mlp.fc2", wide, width_, gains("layer_scale2.lambda1"))});
  }

  Checkpoint checkpoint_;
  Json config_;
  std::int64_t width_;
  std::int64_t patch_;
  bool int8_;
  Ort::Graph graph_;
  int count_ = 0;
};

}  // namespace

Ort::Model dinov2_graph(const std::filesystem::path& checkpoint, Size size, bool int8) {
  return Builder(checkpoint, int8).build(size);
}

}  // namespace quadrat::embedding
