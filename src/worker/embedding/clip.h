#pragma once

// The parts of CLIP that SigLIP has too, under the same names.

#include "worker/embedding/transformer.h"

namespace quadrat::embedding {

// Adds the input `pixel_values`. The result lacks the positions.
Value clip_patches(Transformer& net, bool has_bias);

// From patches and any class token to the same with their positions added.
Value clip_positioned(Transformer& net, const Value& tokens, std::int64_t class_tokens);

// `tower` is "vision_model." or "text_model.".
Value clip_encoder(Transformer& net, const Value& tokens, const std::string& tower);

// Adds the input `input_ids`, of `length` or -1 for any, and gives the state of the last token.
Value clip_last_state(Transformer& net, std::int64_t length);

}  // namespace quadrat::embedding
