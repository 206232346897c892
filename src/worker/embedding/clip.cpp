// Radford et al., "Learning Transferable Visual Models From Natural Language Supervision".

#include "worker/embedding/clip.h"

#include "base/json.h"
#include "worker/embedding/architectures.h"

namespace quadrat::embedding {
namespace {

constexpr Tower kPictures{.patch = 32, .epsilon = 1e-5F, .activation = Activation::quick_gelu};
constexpr Tower kText{.width = 512,
                      .hidden = 2048,
                      .heads = 8,
                      .words = 49408,
                      .length = 77,
                      .epsilon = 1e-5F,
                      .activation = Activation::quick_gelu,
                      .is_causal = true};

void output_projected(Transformer& net, const Json& config, const std::string& output,
                      const Value& state, const std::string& layer) {
  const Linear projection{layer, net.tower.width, size_in(config, "projection_dim", 512), "",
                          false};
  net.output_embedding(output, net.linear(state, projection), projection.outputs);
}

}  // namespace

Value clip_patches(Transformer& net, bool has_bias) {
  const auto side = static_cast<int>(net.tower.side);
  return net.as_tokens(
      net.embed_patches({side, side}, "vision_model.embeddings.patch_embedding.", has_bias));
}

Value clip_positioned(Transformer& net, const Value& tokens, std::int64_t class_tokens) {
  const std::int64_t side = net.tower.side / net.tower.patch;
  return net.graph.op("Add",
                      {tokens, net.stored("vision_model.embeddings.position_embedding.weight",
                                          {class_tokens + side * side, net.tower.width})});
}

Value clip_encoder(Transformer& net, const Value& tokens, const std::string& tower) {
  return net.encoder(tokens, tower + "encoder.layers.",
                     {.norms = {"layer_norm1.", "layer_norm2."},
                      .query = "self_attn.q_proj.",
                      .key = "self_attn.k_proj.",
                      .value = "self_attn.v_proj.",
                      .mixer = "self_attn.out_proj."});
}

Value clip_last_state(Transformer& net, std::int64_t length) {
  Graph& graph = net.graph;
  const Value ids = graph.input({"input_ids", Element::int64, {1, length}});
  const Value positions =
      graph.op("Slice", {net.stored("text_model.embeddings.position_embedding.weight",
                                    {net.tower.length, net.tower.width}),
                         graph.integers({0}), graph.op("Shape", {ids}, {{"start", 1}})});
  const Value words = net.embed_words(ids, "text_model.embeddings.token_embedding.");
  const Value states = clip_encoder(net, graph.op("Add", {words, positions}), "text_model.");
  return net.norm(net.token(states, -1), "text_model.final_layer_norm.");
}

Graph clip_pictures(const Checkpoint& checkpoint, const Json& config, Size) {
  Transformer net{checkpoint, kPictures.as_in(config.at("vision_config"))};
  const Value first = net.graph.floats(
      checkpoint.tensors.read("vision_model.embeddings.class_embedding", {net.tower.width}),
      {1, 1, net.tower.width});
  const Value tokens = net.graph.op("Concat", {first, clip_patches(net, false)}, {{"axis", 1}});
  const Value normal =
      net.norm(clip_positioned(net, tokens, 1), "vision_model.pre_layrnorm.");  // sic
  const Value states = clip_encoder(net, normal, "vision_model.");
  const Value pooled = net.norm(net.token(states, 0), "vision_model.post_layernorm.");
  output_projected(net, config, "image_embeds", pooled, "visual_projection.");
  return std::move(net.graph);
}

// Without padding, the last token is the end of the text, which CLIP reads.
Graph clip_text(const Checkpoint& checkpoint, const Json& config) {
  Transformer net{checkpoint, kText.as_in(config.at("text_config"))};
  output_projected(net, config, "text_embeds", clip_last_state(net, -1), "text_projection.");
  return std::move(net.graph);
}

}  // namespace quadrat::embedding
