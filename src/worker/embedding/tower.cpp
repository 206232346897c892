#include "worker/embedding/tower.h"

#include <fmt/format.h>

#include <stdexcept>

#include "base/json.h"

namespace quadrat::embedding {
namespace {

constexpr std::int64_t kLargestSize = 1 << 20;

Activation activation_named(const std::string& name) {
  if (name == "gelu") return Activation::gelu;
  if (name == "gelu_pytorch_tanh" || name == "gelu_new") return Activation::gelu_tanh;
  if (name == "quick_gelu") return Activation::quick_gelu;
  throw std::domain_error(fmt::format("the activation '{}' needs an export to ONNX", name));
}

}  // namespace

std::int64_t size_in(const Json& config, const char* key, std::int64_t otherwise) {
  const double size = config.value(key, static_cast<double>(otherwise));
  if (size < 1 || size > kLargestSize) {
    throw std::domain_error(fmt::format("{} is not from 1 to {}", key, kLargestSize));
  }
  return static_cast<std::int64_t>(size);
}

Tower Tower::as_in(const Json& config) const {
  Tower tower = *this;
  for (const auto& [key, size] : {std::pair{"hidden_size", &tower.width},
                                  {"intermediate_size", &tower.hidden},
                                  {"num_hidden_layers", &tower.layers},
                                  {"num_attention_heads", &tower.heads},
                                  {"patch_size", &tower.patch},
                                  {"image_size", &tower.side},
                                  {"vocab_size", &tower.words},
                                  {"max_position_embeddings", &tower.length}}) {
    if (config.contains(key)) *size = size_in(config, key, 0);
  }
  if (tower.width % tower.heads != 0) {
    throw std::domain_error("num_attention_heads does not divide hidden_size");
  }
  read_field(config, "layer_norm_eps", tower.epsilon);
  if (config.contains("hidden_act")) tower.activation = activation_named(config["hidden_act"]);
  return tower;
}

}  // namespace quadrat::embedding
