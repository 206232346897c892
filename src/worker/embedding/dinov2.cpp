// Oquab et al., "DINOv2: Learning Robust Visual Features without Supervision".

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "base/json.h"
#include "worker/embedding/architectures.h"

namespace quadrat::embedding {
namespace {

constexpr BlockNames kNames{.norms = {"norm1.", "norm2."},
                            .query = "attention.attention.query.",
                            .key = "attention.attention.key.",
                            .value = "attention.attention.value.",
                            .mixer = "attention.output.dense.",
                            .gains = {"layer_scale1.lambda1", "layer_scale2.lambda1"}};

// The class token, then the patches. ONNX Runtime resizes the positions once, on loading.
Value tokens(Transformer& net, Size picture) {
  Graph& graph = net.graph;
  const Safetensors& tensors = net.checkpoint.tensors;
  const std::int64_t width = net.tower.width;
  const std::int64_t patch = net.tower.patch;
  const std::int64_t side = net.tower.side / patch;
  const std::vector<float> positions =
      tensors.read("embeddings.position_embeddings", {1, 1 + side * side, width});
  const Value trained =
      graph.floats({positions.begin() + width, positions.end()}, {1, side, side, width});
  const Value resized =
      graph.op("Resize",
               {graph.op("Transpose", {trained}, {{"perm", Shape{0, 3, 1, 2}}}), "", "",
                graph.integers({1, width, picture.height / patch, picture.width / patch})},
               {{"mode", "cubic"}});
  const Value patches = net.embed_patches(picture, "embeddings.patch_embeddings.projection.");

  std::vector<float> first = tensors.read("embeddings.cls_token", {1, 1, width});
  std::ranges::transform(first, positions, first.begin(), std::plus());
  return graph.op(
      "Concat",
      {graph.floats(first, {1, 1, width}), net.as_tokens(graph.op("Add", {patches, resized}))},
      {{"axis", 1}});
}

}  // namespace

Graph dinov2_pictures(const Checkpoint& checkpoint, const Json& config, Size picture) {
  if (config.value("use_swiglu_ffn", false)) {
    throw std::domain_error("the giant DINOv2 needs an export to ONNX");
  }
  Transformer net{checkpoint, Tower{.patch = 14}.as_in(config)};
  net.tower.hidden = net.tower.width * size_in(config, "mlp_ratio", 4);
  const Value states = net.encoder(tokens(net, picture), "encoder.layer.", kNames);
  net.graph.output("last_hidden_state", net.norm(states, "layernorm."), {1, -1, net.tower.width});
  return std::move(net.graph);
}

}  // namespace quadrat::embedding
