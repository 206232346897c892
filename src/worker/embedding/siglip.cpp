// Zhai et al., "Sigmoid Loss for Language Image Pre-Training".

#include "base/json.h"
#include "worker/embedding/architectures.h"
#include "worker/embedding/clip.h"

namespace quadrat::embedding {
namespace {

constexpr Tower kDefaults{.words = 32000, .length = 64, .activation = Activation::gelu_tanh};

// A learned probe attends to the patches.
Value pooled(Transformer& net, const Value& patches) {
  const std::string head = "vision_model.head.";
  const std::int64_t width = net.tower.width;
  // One layer gives a token's query, key and value side by side.
  const Linear projection{head + "attention.in_proj_", width, 3 * width};
  const auto third = [&](const Value& all, std::int64_t i) {
    Graph& graph = net.graph;
    return graph.op("Slice", {all, graph.integers({i * width}), graph.integers({(i + 1) * width}),
                              graph.integers({2})});
  };
  const Value of_probe = net.linear(net.stored(head + "probe", {1, 1, width}), projection);
  const Value of_patches = net.linear(patches, projection);
  const Value mixed = net.attention(third(of_probe, 0), third(of_patches, 1), third(of_patches, 2));
  const Value x = net.linear(mixed, {head + "attention.out_proj.", width, width});
  return net.graph.op("Add", {x, net.mlp(net.norm(x, head + "layernorm."), head)});
}

}  // namespace

// The patches are not an output: describing tiles with them would take half a minute a photo.
Graph siglip_pictures(const Checkpoint& checkpoint, const Json& config, Size) {
  Transformer net{checkpoint, kDefaults.as_in(config.at("vision_config"))};
  const Value tokens = clip_positioned(net, clip_patches(net, true), 0);
  const Value patches =
      net.norm(clip_encoder(net, tokens, "vision_model."), "vision_model.post_layernorm.");
  net.output_embedding("image_embeds", pooled(net, patches), net.tower.width);
  return std::move(net.graph);
}

Graph siglip_text(const Checkpoint& checkpoint, const Json& config) {
  const Json& text = config.at("text_config");
  Transformer net{checkpoint, kDefaults.as_in(text)};
  const Linear head{"text_model.head.", net.tower.width,
                    size_in(text, "projection_size", net.tower.width)};
  const Value state = clip_last_state(net, net.tower.length);
  net.output_embedding("text_embeds", net.linear(state, head), head.outputs);
  return std::move(net.graph);
}

}  // namespace quadrat::embedding
